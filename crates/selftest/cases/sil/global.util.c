static double y;

void helper(void) { y = 0; }
