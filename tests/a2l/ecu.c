#include <stdint.h>

const volatile uint16_t Gain = 20;
static int8_t Trim = -8;
const volatile struct { int8_t unused; float ratio; } settings = {0, 1.0f};
uint16_t Rate = 10, pair[2] = {1, 2}, Weights[3] = {10, 20, 30};
uint8_t Heat = 100, Baud = 1, Mode = 5, Delay = 3, flags = 0x83, Serial = 7;
struct { uint8_t count; uint16_t x[3]; uint32_t values[3]; } Boost = {3, {0, 50, 100}, {1, 2, 3}};
uint8_t Speeds[3] = {200, 100, 0};
uint8_t ByRows[2][3] = {{1, 3, 5}, {2, 4, 6}};
uint8_t ByColumns[6] = {1, 2, 3, 4, 5, 6};
struct { uint16_t limit; } axles[2] = {{10}, {20}};

static int16_t demand_raw;
uint8_t Chosen = 5;
uint32_t Steps;
double u, y, seen[12];

void ecu_init(void) {}

void ecu_step(void)
{
    y = Gain / 10.0 * u + (Trim + 8) / 4.0;
    demand_raw = (int16_t)(y * 10);
    Chosen = Mode;
    Steps++;
    seen[0] = settings.ratio;
    seen[1] = 1000.0 / Rate;
    seen[2] = Heat <= 100 ? 120 - Heat : 20 - (Heat - 100) / 2.0;
    seen[3] = Baud == 1 ? 500 : Baud == 2 ? 125 : 250;
    seen[4] = Delay * 10;
    seen[5] = flags;
    seen[6] = pair[0] * 100 + pair[1];
    seen[7] = Weights[2] / 10.0;
    seen[8] = Boost.x[1] + Boost.values[2] / 10.0;
    seen[9] = Speeds[0];
    seen[10] = ByRows[0][2] * 100 + ByColumns[4];
    seen[11] = axles[1].limit / 10.0;
}
