/* A speed governor in single precision, in the shape that Simulink's coders emit. */

struct { float target, speed; } rtU;
struct { float torque; } rtY;
struct { float kp, ki; } rtP;
static float integral;

void governor_initialize(void) { integral = 0; }

void governor_step(void) {
    const float error = rtU.target - rtU.speed;
    integral += rtP.ki * error * 0.01f;
    const float torque = rtP.kp * error + integral;
    rtY.torque = torque > 200 ? 200 : torque < 0 ? 0 : torque;
}
