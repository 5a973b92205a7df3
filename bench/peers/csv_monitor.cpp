// Feeds a CSV file of bools to LoomRV (with -DLOOMRV) or Reelay, neither of which reads CSV itself.
// Usage: csv_monitor FORMULA FILE. Prints the number of rows and the time of the first violation, or -1.
//
// It trusts the file, and so does less than any reader of users' files could: a time, then True or False for
// each column, whose names are single letters.

#include <cstdio>
#include <cstring>
#include <string>
#include <vector>

#ifdef LOOMRV
#include <loomrv/MTLEngine.hpp>
#include <loomrv/ptl.hpp>

struct Peer {
    loomrv::DiscreteMultiPropertyMonitor monitor = loomrv::createDiscreteMultiPropertyMonitor(10000);
    std::vector<bool> values;

    Peer(const char *formula, const std::vector<std::string> &names) : values(names.size()) {
        loomrv::ptl_parser().parse_discrete(formula, monitor);
        loomrv::finalize_monitor(monitor, names);
    }
    void set(size_t column, bool value) { values[column] = value; }
    bool step(int time) { return loomrv::eval_multi_property(monitor, time, values)[0]; }
};
#else
#include <reelay/datafield.hpp>
#include <reelay/networks/discrete_timed_network.hpp>

struct Sample {
    bool by_letter[128];
};

template <> struct reelay::datafield<Sample> {
    template <class Key> static Sample at(const Sample &sample, const Key &) { return sample; }
    template <class Key> static bool contains(const Sample &, const Key &) { return true; }
    static bool as_bool(const Sample &sample, const std::string &name) { return sample.by_letter[size_t(name[0])]; }
    static bool as_bool(const Sample &, size_t) { return false; }
    template <class Key> static int as_integer(const Sample &, const Key &) { return 0; }
    template <class Key> static double as_floating(const Sample &, const Key &) { return 0; }
    template <class Key> static std::string as_string(const Sample &, const Key &) { return {}; }
};

struct Peer {
    reelay::discrete_timed_network<int, Sample> network;
    std::vector<std::string> names;
    Sample sample{};

    Peer(const char *formula, const std::vector<std::string> &names)
        : network(decltype(network)::make(formula)), names(names) {}
    void set(size_t column, bool value) { sample.by_letter[size_t(names[column][0])] = value; }
    bool step(int) { return network.update(sample); }
};
#endif

int main(int count, char **arguments) {
    static char buffer[1 << 18];
    FILE *file = count == 3 ? fopen(arguments[2], "rb") : nullptr;
    if (!file || !fgets(buffer, sizeof buffer, file)) return 2;
    std::vector<std::string> names;
    for (char *comma = strchr(buffer, ','); comma; comma = strchr(comma + 1, ',')) names.emplace_back(1, comma[1]);
    Peer peer(arguments[1], names);
    long rows = 0, violated = -1;
    for (size_t kept = 0, got; (got = fread(buffer + kept, 1, sizeof buffer - kept, file)) > 0;) {
        char *at = buffer, *end = static_cast<char *>(memrchr(buffer, '\n', kept + got)) + 1;
        for (; at < end; rows++) {
            int time = 0;
            while (*at != ',') time = time * 10 + (*at++ - '0');
            for (size_t column = 0; column < names.size(); column++) {
                bool value = at[1] == 'T';
                peer.set(column, value);
                at += 6 - value;
            }
            at += *at == '\r' ? 2 : 1;
            if (!peer.step(time) && violated < 0) violated = time;
        }
        kept = buffer + kept + got - end;
        memmove(buffer, end, kept);
    }
    printf("%ld %ld\n", rows, violated);
}
