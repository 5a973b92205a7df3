/* The mode logic as a programmer would write it: no state machines, and all switches in one word. Runs at 10 Hz. */

#include <stdbool.h>
#include <stdlib.h>

enum lateral { LAT_NONE, LAT_ROLL, LAT_HEADING, LAT_NAV_ARMED, LAT_NAV, LAT_GO_AROUND };
enum vertical { VERT_NONE, VERT_PITCH, VERT_SPEED, VERT_ALTITUDE, VERT_GO_AROUND };
enum { TRANSFER = 1, LEFT_FD = 2, RIGHT_FD = 4, AP = 8, HDG = 16, NAV = 32, VS = 64, ALT = 128, GA = 256 };
enum { WARNING_FRAMES = 10, ARMING_FRAMES = 3 };

struct {
    bool transfer, left_fd_switch, right_fd_switch, ap_switch, ap_disconnect;
    bool hdg_switch, nav_switch, vs_switch, alt_switch, ga_switch;
    int airspeed, deviation;
} fgs_in;

struct {
    bool left_flying, left_fd, right_fd, ap_engaged, ap_warning, overspeed;
    enum lateral lateral;
    enum vertical vertical;
} fgs_out = {.left_flying = true};

static unsigned read_presses(void) {
    static unsigned held;
    const unsigned down = fgs_in.transfer * TRANSFER | fgs_in.left_fd_switch * LEFT_FD |
                          fgs_in.right_fd_switch * RIGHT_FD | fgs_in.ap_switch * AP | fgs_in.hdg_switch * HDG |
                          fgs_in.nav_switch * NAV | fgs_in.vs_switch * VS | fgs_in.alt_switch * ALT |
                          fgs_in.ga_switch * GA;
    const unsigned presses = down & ~held;
    held = down;
    return presses;
}

/* Returns whether the autopilot has just engaged. */
static bool update_autopilot(unsigned presses) {
    static int warning_left;
    const bool before = fgs_out.ap_engaged;
    if (presses & AP) fgs_out.ap_engaged = !before;
    if (fgs_in.ap_disconnect || presses & GA) fgs_out.ap_engaged = false;

    if (fgs_out.ap_engaged) warning_left = 0;
    else if (before) warning_left = WARNING_FRAMES;
    else if (warning_left > 0) warning_left--;
    fgs_out.ap_warning = warning_left > 0;
    return fgs_out.ap_engaged && !before;
}

static bool next_cues(bool shown, bool pressed, bool forced) { return forced || shown != pressed; }

static enum lateral next_lateral(enum lateral mode, unsigned presses, bool reset) {
    static int armed_for;
    const int off_course = abs(fgs_in.deviation);
    if (mode != LAT_NAV_ARMED) armed_for = 0;
    else if (armed_for < ARMING_FRAMES) armed_for++;

    if (presses & GA) return LAT_GO_AROUND;
    if (mode == LAT_NONE) mode = LAT_ROLL;
    else if (reset) return LAT_ROLL;
    if (presses & HDG) return mode == LAT_HEADING ? LAT_ROLL : LAT_HEADING;
    if (presses & NAV) return mode == LAT_NAV_ARMED || mode == LAT_NAV ? LAT_ROLL : LAT_NAV_ARMED;
    if (armed_for == ARMING_FRAMES && off_course < 10) return LAT_NAV;
    if (mode == LAT_NAV && off_course > 60) return LAT_ROLL;
    return mode;
}

static enum vertical next_vertical(enum vertical mode, unsigned presses, bool reset) {
    if (presses & GA) return VERT_GO_AROUND;
    if (mode == VERT_NONE) mode = VERT_PITCH;
    else if (reset) return VERT_PITCH;
    if (presses & ALT) return mode == VERT_ALTITUDE ? VERT_PITCH : VERT_ALTITUDE;
    if (fgs_out.overspeed) return mode == VERT_SPEED ? VERT_PITCH : mode;
    if (presses & VS) return mode == VERT_SPEED ? VERT_PITCH : VERT_SPEED;
    return mode;
}

void fgs_step(void) {
    const unsigned presses = read_presses();
    const bool transferred = presses & TRANSFER, selected = presses & (HDG | NAV | VS | ALT | GA);
    const bool engaging = update_autopilot(presses);
    fgs_out.left_flying ^= transferred;
    fgs_out.overspeed = fgs_in.airspeed > (fgs_out.overspeed ? 330 : 340);

    const bool both = engaging || fgs_out.overspeed;
    fgs_out.left_fd = next_cues(fgs_out.left_fd, presses & LEFT_FD, both || (selected && fgs_out.left_flying));
    fgs_out.right_fd = next_cues(fgs_out.right_fd, presses & RIGHT_FD, both || (selected && !fgs_out.left_flying));

    if (fgs_out.left_fd || fgs_out.right_fd || fgs_out.ap_engaged) {
        const enum lateral lateral = fgs_out.lateral;
        const enum vertical vertical = fgs_out.vertical;
        fgs_out.lateral = next_lateral(lateral, presses, transferred || (engaging && lateral == LAT_GO_AROUND));
        fgs_out.vertical = next_vertical(vertical, presses, transferred || (engaging && vertical == VERT_GO_AROUND));
    } else {
        fgs_out.lateral = LAT_NONE;
        fgs_out.vertical = VERT_NONE;
    }
}
