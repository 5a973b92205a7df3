double demand, torque;

void step(void) { torque = demand; }
