double demand, torque, gain = 900;

void step(void) { torque = gain * demand; }
