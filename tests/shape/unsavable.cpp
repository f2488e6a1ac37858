// Each macro gives `State` something that cannot be saved. CMakeLists.txt checks the compiler's message.
#include <ringside/state.h>

#include <unordered_map>

struct Weapon {
    explicit Weapon(int power) : damage(power) {}
    int damage;
};

struct Base {
    int level = 0;
};

#if defined(NO_DEFAULT)
struct Hero {
    int level;
    Weapon weapon;
};
#elif defined(BASE)
struct Hero : Base {
    int gems = 0;
};
#else
struct Hero {
    int level = 0;
#if defined(POINTER)
    const char* name = nullptr;
#elif defined(ARRAY)
    int slots[3]{};
#elif defined(UNION)
    union {
        int whole;
        float real;
    } number{};
#elif defined(CONST)
    const int id = 0;
#elif defined(UNORDERED)
    std::unordered_map<int, int> items;
#endif
};
#endif

struct State {
#if defined(NO_DEFAULT)
    Hero hero{1, Weapon{2}};
#else
    Hero hero;
#endif
};

State there_and_back(const State& state) { return ringside::from_bytes<State>(ringside::to_bytes(state)); }
