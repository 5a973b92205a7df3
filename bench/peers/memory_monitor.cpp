// Times LoomRV (with -DLOOMRV) or Reelay on samples that are already in memory.
// Usage: memory_monitor FORMULA SAMPLES PASSES. SAMPLES has a double for each of p, q, r and s in each row, and is fed
// PASSES times over. Prints the seconds that this took, and the number of the first violated row or -1.

// The adapters to both peers are those of the driver for CSV.
#define main read_csv
#include "csv_monitor.cpp"
#undef main

#include <array>
#include <chrono>

int main(int count, char **arguments) {
    FILE *file = count == 4 ? fopen(arguments[2], "rb") : nullptr;
    if (!file) return 2;
    const std::string formula = arguments[1], letters = "pqrs";
    std::vector<std::string> names;
    std::vector<size_t> used;
    for (size_t column = 0; column < letters.size(); column++) {
        if (formula.find("{" + letters.substr(column, 1) + "}") == std::string::npos) continue;
        names.push_back(letters.substr(column, 1));
        used.push_back(column);
    }
    std::vector<std::array<bool, 4>> rows;
    for (double row[4]; fread(row, sizeof row, 1, file) == 1;) {
        rows.emplace_back();
        for (size_t column = 0; column < used.size(); column++) rows.back()[column] = row[used[column]] != 0;
    }
    Peer peer(arguments[1], names);
    int time = 0, violated = -1;
    auto began = std::chrono::steady_clock::now();
    for (int pass = std::stoi(arguments[3]); pass > 0; pass--) {
        for (const auto &row : rows) {
            for (size_t column = 0; column < used.size(); column++) peer.set(column, row[column]);
            if (!peer.step(time) && violated < 0) violated = time;
            time++;
        }
    }
    printf("%f %d\n", std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count(), violated);
}
