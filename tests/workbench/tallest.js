// The share of a lane's height that the signal's line takes, where it takes most.
(canvas) => {
  const { data, width, height } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  const isLine = (x, y) => data[4 * (y * width + x) + 2] - data[4 * (y * width + x)] > 80;
  const column = (x) => [...Array(height).keys()].filter((y) => isLine(x, y)).length;
  return Math.max(...[...Array(width).keys()].map(column)) / height;
};
