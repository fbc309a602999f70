// Answers the requests that tests/generators/dealers.py describes.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <ctime>
#include <numeric>
#include <random>
#include <string>

static std::string generator, source;
static std::mt19937 twister;
static std::minstd_rand minstd;
static std::default_random_engine standard;
static std::random_device device("/dev/urandom");
static int deck[52];

// Returns the time in nanoseconds, if it read a fine clock.
static long long seed() {
    using namespace std::chrono;
    auto now = system_clock::now().time_since_epoch();
    long long value = source == "seconds"        ? std::time(nullptr)
                      : source == "microseconds" ? duration_cast<microseconds>(now).count()
                      : source == "tv_usec"      ? duration_cast<microseconds>(now).count() % 1000000
                                                 : std::stoll(source);
    std::srand(value);
    twister.seed(value);
    minstd.seed(value);
    standard.seed(value);
    return source == "microseconds" || source == "tv_usec" ? nanoseconds(now).count() : 0;
}

template <class Engine> static void shuffle(Engine &engine, const std::string &loop, const std::string &scaling) {
    auto between = [&](int low, int high) -> int {
        if (scaling == "%") return low + engine() % (high - low + 1);
        if (scaling == "real") return low + std::uniform_real_distribution<double>(0, 1)(engine) * (high - low + 1);
        return std::uniform_int_distribution<int>(low, high)(engine);
    };
    if (loop == "std::shuffle") std::shuffle(deck, deck + 52, engine);
    if (loop == "down") for (int i = 51; i > 0; i--) std::swap(deck[i], deck[between(0, i)]);
    if (loop == "up") for (int i = 0; i < 51; i++) std::swap(deck[i], deck[between(i, 51)]);
}

int main() {
    char line[200], name[32], from[32], loop[32], scaling[32], habit[32];
    for (int count; std::fgets(line, sizeof line, stdin); std::puts(""), std::fflush(stdout)) {
        if (std::sscanf(line, "seed %31s %31s", name, from) == 2) {
            generator = name, source = from;
            if (long long time = seed()) std::printf("%lld", time);
            std::iota(deck, deck + 52, 0);
        } else if (std::sscanf(line, "outputs %d", &count) == 1) {
            while (count--)
                std::printf("%lu ", generator == "mt19937" ? twister() : generator == "minstd_rand" ? minstd() : standard());
        } else if (std::sscanf(line, "deal %d %31s %31s %31s", &count, loop, scaling, habit) == 4) {
            while (count--) {
                if (habit == std::string("reseeded")) seed();
                if (habit != std::string("kept")) std::iota(deck, deck + 52, 0);
                if (generator == "rand") std::random_shuffle(deck, deck + 52);
                if (generator == "mt19937") shuffle(twister, loop, scaling);
                if (generator == "minstd_rand") shuffle(minstd, loop, scaling);
                if (generator == "default_random_engine") shuffle(standard, loop, scaling);
                if (generator == "random_device") shuffle(device, loop, scaling);
                for (int card : deck) std::printf("%d ", card);
            }
        }
    }
}
