/* A vehicle control unit. It meets the world only through CAN frames, and vcu_step runs every 10 ms. */

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

enum state { OFF, PRECHARGING, READY, FAULT };
enum contactor { OPEN, PRECHARGE, CLOSED };
enum lever { PARK, REVERSE, NEUTRAL, DRIVE };
enum { PEDALS_ID = 0x10, COMMAND_ID = 0x08 };
/* In steps. */
enum { PEDALS_TIMEOUT = 5, BATTERY_TIMEOUT = 10, PRECHARGE_TIMEOUT = 200 };

/* The CAN driver's mailboxes. */
uint8_t pedals_frame[4], driver_frame[1], battery_frame[4], command_frame[6];
bool pedals_arrived, driver_arrived, battery_arrived;

/* Calibration, as vcu.a2l describes it. */
double max_torque = 250;
double reverse_share = 0.3;
double pedal_map[5] = {0, 0.1, 0.35, 0.65, 1};

/* Measurements. */
double pedal;
double torque;

static enum state state;
static enum lever lever;
static bool key, braking;
static double voltage = 380, link_voltage;
static int pedals_silence, battery_silence, steps_in_state;
static int pedals_counter = -1, command_counter;

/* CRC-8 SAE J1850, over a data id and then the bytes. */
static uint8_t crc8(uint8_t id, const uint8_t *bytes, int length)
{
    uint8_t crc = 0xFF;
    for (int i = -1; i < length; i++) {
        crc ^= i < 0 ? id : bytes[i];
        for (int bit = 0; bit < 8; bit++) crc = (uint8_t)(crc & 0x80 ? crc << 1 ^ 0x1D : crc << 1);
    }
    return crc ^ 0xFF;
}

static void receive_pedals(void)
{
    if (pedals_silence < PEDALS_TIMEOUT) pedals_silence++;
    if (!pedals_arrived) return;
    int counter = pedals_frame[2] & 0x0F;
    bool in_order = pedals_counter < 0 || counter == (pedals_counter + 1) % 16;
    pedals_counter = counter;
    if (!in_order || pedals_frame[3] != crc8(PEDALS_ID, pedals_frame, 3)) return;
    pedals_silence = 0;
    pedal = (pedals_frame[0] | (pedals_frame[1] & 0x03) << 8) * 0.1;
    braking = pedals_frame[1] & 0x04;
}

static void receive(void)
{
    receive_pedals();
    if (driver_arrived) {
        key = driver_frame[0] & 0x01;
        lever = (enum lever)(driver_frame[0] >> 1 & 0x03);
    }
    if (battery_silence < BATTERY_TIMEOUT) battery_silence++;
    if (battery_arrived) {
        battery_silence = 0;
        voltage = (battery_frame[0] << 8 | battery_frame[1]) * 0.1;
        link_voltage = (battery_frame[2] << 8 | battery_frame[3]) * 0.1;
    }
}

static enum state next_state(void)
{
    if (!key) return OFF;
    if (state == OFF) return PRECHARGING;
    if (battery_silence >= BATTERY_TIMEOUT) return FAULT;
    if (state != PRECHARGING) return state;
    if (link_voltage >= 0.95 * voltage) return READY;
    return steps_in_state >= PRECHARGE_TIMEOUT ? FAULT : PRECHARGING;
}

static double demanded_torque(void)
{
    if (state != READY || braking || pedals_silence >= PEDALS_TIMEOUT) return 0;
    double position = fmin(pedal, 100) / 25;
    int point = position < 3 ? (int)position : 3;
    double share = pedal_map[point] + (pedal_map[point + 1] - pedal_map[point]) * (position - point);
    return share * max_torque * (lever == DRIVE ? 1 : lever == REVERSE ? -reverse_share : 0);
}

static void transmit(void)
{
    uint16_t raw = (uint16_t)lrint(torque / 0.1);
    enum contactor contactor = state == READY ? CLOSED : state == PRECHARGING ? PRECHARGE : OPEN;
    command_frame[0] = (uint8_t)raw;
    command_frame[1] = (uint8_t)(raw >> 8);
    command_frame[2] = (uint8_t)(contactor | state << 2 | (pedals_silence >= PEDALS_TIMEOUT) << 4);
    command_frame[4] = (uint8_t)command_counter;
    command_frame[5] = crc8(COMMAND_ID, command_frame, 5);
    command_counter = (command_counter + 1) % 16;
}

void vcu_step(void)
{
    receive();
    if (steps_in_state < PRECHARGE_TIMEOUT) steps_in_state++;
    enum state next = next_state();
    if (next != state) steps_in_state = 0;
    state = next;
    torque = demanded_torque();
    transmit();
}
