// The usual C++ design: a heap object per component, virtual hooks, and a vector and a hash map per object. A component
// keeps pointers to the others that it works on, and the map's keys are small numbers.
#include "peer.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>
#include <vector>

namespace {

using bench::C;
using bench::Case;

// ---- The design ----

struct Component {
    virtual ~Component() = default;
    virtual void update(float) {}
};

/// Holds a value, and is found by the value's type.
template <class Value> struct Holder : Component {
    explicit Holder(Value first) : value(first) {}
    Value value;
};

int next_type_number() noexcept {
    static int count;
    return count++;
}
template <class Value> const int type_number = next_type_number();

class Object {
public:
    template <class Value, class T = Holder<Value>, class... Rest> T &add(Value value, Rest &&...rest) {
        auto &added = components.emplace_back(std::make_unique<T>(value, std::forward<Rest>(rest)...));
        by_type.emplace(type_number<Value>, added.get());
        return static_cast<T &>(*added);
    }

    template <class Value> Value *find() const {
        auto found = by_type.find(type_number<Value>);
        return found == by_type.end() ? nullptr : &static_cast<Holder<Value> *>(found->second)->value;
    }

    template <class Value> void remove() {
        auto found = by_type.find(type_number<Value>);
        components.erase(std::ranges::find(components, found->second, &std::unique_ptr<Component>::get));
        by_type.erase(found);
    }

    void update(float dt) {
        for (auto &component : components) component->update(dt);
    }

    size_t place = 0; // in its scene

private:
    std::vector<std::unique_ptr<Component>> components;
    std::unordered_map<int, Component *> by_type;
};

class Scene {
public:
    Object &spawn() {
        Object &object = *objects.emplace_back(std::make_unique<Object>());
        object.place = objects.size() - 1;
        return object;
    }

    void destroy(const Object &object) {
        objects.back()->place = object.place;
        std::swap(objects[object.place], objects.back());
        objects.pop_back();
    }

    void update(float dt) {
        for (auto &object : objects) object->update(dt);
    }

    size_t size() const { return objects.size(); }

private:
    std::vector<std::unique_ptr<Object>> objects;
};

// ---- What the cases share ----

/// A scene, and its objects in the workload's order.
struct World {
    explicit World(size_t n) : objects(n) {}

    template <unsigned... Numbers> void fill() {
        for (size_t i = 0; i < objects.size(); i++) {
            objects[i] = &scene.spawn();
            (objects[i]->add(C<Numbers>{BENCH_XYZ(i, Numbers)}), ...);
        }
    }

    void shuffle() {
        bench::Block<uint32_t> order(bench_shuffled(objects.size()));
        shuffled.resize(objects.size());
        for (size_t i = 0; i < objects.size(); i++) shuffled[i] = objects[order[i]];
    }

    template <class... Values> uint64_t checksum_of() const {
        uint64_t sum = 0;
        auto add = [&](size_t i, const auto *value) { sum += value ? bench::digest(i, *value) : 0; };
        for (size_t i = 0; i < objects.size(); i++) (add(i, objects[i]->find<Values>()), ...);
        return sum;
    }

    void step() { scene.update(BENCH_DT); }
    uint64_t checksum() const { return checksum_of<C<0>, C<1>, C<2>, C<3>, C<4>, C<5>, C<6>, C<7>, C<8>, C<9>>(); }

    Scene scene;
    std::vector<Object *> objects, shuffled;
};

// ---- Sweeps ----

template <unsigned To, unsigned From> struct Mover final : Holder<C<To>> {
    using Holder<C<To>>::Holder;
    void update(float dt) override { SWEEP_RULE(&this->value, from, dt); }
    const C<From> *from = nullptr;
};

template <unsigned... Others> struct Move : World {
    Move(size_t n, bool all) : World(n) {
        for (size_t i = 0; i < n; i++) {
            Object &object = *(objects[i] = &scene.spawn());
            auto &mover = object.add<C<0>, Mover<0, 1>>({BENCH_XYZ(i, 0)});
            mover.from = &object.add(C<1>{BENCH_XYZ(i, 1)}).value;
            ((all || sweep_has(i, Others) ? void(object.add(C<Others>{BENCH_XYZ(i, Others)})) : void()), ...);
        }
    }
};

struct Iterate2 : Move<2> {
    explicit Iterate2(size_t n) : Move(n, true) {}
};

struct Fragmented : Move<2, 3, 4, 5, 6, 7, 8, 9> {
    explicit Fragmented(size_t n) : Move(n, false) {}
};

struct Mixed7 : World {
    explicit Mixed7(size_t n) : World(n) {
        for (size_t i = 0; i < n; i++) {
            Object &object = *(objects[i] = &scene.spawn());
#define ADD_MOVER(to, from) auto *mover##to = add<to, from>(object, i);
            MIXED7_EACH_SYSTEM(ADD_MOVER)
#define LINK_MOVER(to, source) \
    if (mover##to) mover##to->from = object.find<C<source>>();
            MIXED7_EACH_SYSTEM(LINK_MOVER)
        }
    }

    template <unsigned To, unsigned From> static Mover<To, From> *add(Object &object, size_t i) {
        if (!sweep_has(i, To)) return nullptr;
        if (sweep_has(i, From)) return &object.add<C<To>, Mover<To, From>>({BENCH_XYZ(i, To)});
        object.add(C<To>{BENCH_XYZ(i, To)});
        return nullptr;
    }
};

const Case<Iterate2> iterate2("iterate2", BENCH_CLASSIC);
const Case<Mixed7> mixed7("mixed7", BENCH_CLASSIC);
const Case<Fragmented> fragmented("fragmented", BENCH_CLASSIC);

// ---- Hooks ----

struct Habit {
    float t, speed;
};

template <int Kind> struct Behaviour final : Holder<Habit> {
    Behaviour(Habit first, C<0> &moved) : Holder(first), position(moved) {}
    void update(float dt) override { hooks_rule(Kind, &value.t, value.speed, &position.x, dt); }
    C<0> &position;
};

struct Hooks : World {
    explicit Hooks(size_t n) : World(n) {
        for (size_t i = 0; i < n; i++) {
            Object &object = *(objects[i] = &scene.spawn());
            C<0> &position = object.add(C<0>{BENCH_XYZ(i, 0)}).value;
#define ADD_BEHAVIOUR(kind) \
    if (hooks_kind_of(i) == kind) object.add<Habit, Behaviour<kind>>({0, hooks_speed_of(i)}, position);
            HOOKS_EACH_KIND(ADD_BEHAVIOUR)
        }
    }
};

const Case<Hooks> hooks("hooks", BENCH_CLASSIC);

// ---- Lifetime ----

struct Lifetime : World {
    using World::World;

    void step() {
        for (size_t i = 0; i < objects.size(); i++) {
            Object &object = *(objects[i] = &scene.spawn());
            object.add(C<0>{BENCH_QUICK_XYZ(i, 0)});
            object.add(C<1>{BENCH_QUICK_XYZ(i, 1)});
            object.add(C<2>{BENCH_QUICK_XYZ(i, 2)});
        }
    }
    uint64_t checksum() const { return checksum_of<C<0>, C<1>, C<2>>() + scene.size(); }
};

struct Create : Lifetime {
    explicit Create(size_t n) : Lifetime(n) { step(); }

    void prepare() {
        for (Object *object : objects) scene.destroy(*object);
    }
};

struct Destroy : Lifetime {
    using Lifetime::Lifetime;

    void prepare() {
        Lifetime::step();
        shuffle();
    }
    void step() {
        for (Object *object : shuffled) scene.destroy(*object);
    }
    uint64_t checksum() {
        Lifetime::step();
        return Lifetime::checksum();
    }
};

struct Memory : Lifetime {
    using Lifetime::Lifetime;
    void prepare() { scene = Scene(); }
};

const Case<Create> create("create", BENCH_CLASSIC);
const Case<Create> create_stepwise("create_stepwise", BENCH_CLASSIC);
const Case<Destroy> destroy("destroy", BENCH_CLASSIC);
const Case<Memory> memory("memory", BENCH_CLASSIC);

// ---- Access through shuffled handles ----

struct AddRemove : World {
    explicit AddRemove(size_t n) : World(n) {
        fill<0, 1, 2, 3>();
        shuffle();
    }

    void add() {
        for (size_t i = 0; i < shuffled.size(); i++) shuffled[i]->add(C<4>{BENCH_QUICK_XYZ(i, 4)});
    }
    void step() {
        add();
        for (Object *object : shuffled) object->remove<C<4>>();
    }
    uint64_t checksum() {
        uint64_t before = World::checksum();
        add();
        return before + checksum_of<C<4>>();
    }
};

struct RandomGet : World {
    explicit RandomGet(size_t n) : World(n) {
        fill<0, 1, 2>();
        shuffle();
    }

    void step() {
        float total = 0;
        for (Object *object : shuffled) total += object->find<C<0>>()->x;
        sum = total;
    }
    uint64_t checksum() const { return bench::digest(0, sum); }

    float sum = 0;
};

const Case<AddRemove> add_remove("add_remove", BENCH_CLASSIC);
const Case<RandomGet> random_get("random_get", BENCH_CLASSIC);

// ---- Hierarchy ----

struct Transform {
    [[gnu::flatten]] void update_subtree() {
        matrix = tree_rule(parent ? &parent->matrix : nullptr, &local);
        for (Transform *child : children) child->update_subtree();
    }

    tree_local local;
    tr_affine matrix;
    Transform *parent;
    std::vector<Transform *> children;
};

struct Trees : World {
    explicit Trees(size_t n) : World(n), transforms(n) {
        for (size_t i = 0; i < n; i++) {
            Transform *parent = tree_is_root(i) ? nullptr : transforms[tree_parent_of(i)];
            transforms[i] = &scene.spawn().add(Transform{tree_first_local(i), {}, parent, {}}).value;
            (parent ? parent->children : roots).push_back(transforms[i]);
        }
        for (Transform *root : roots) root->update_subtree();
    }

    uint64_t checksum() const {
        uint64_t sum = 0;
        for (size_t i = 0; i < transforms.size(); i++) sum += bench::digest(i, transforms[i]->matrix);
        return sum;
    }

    std::vector<Transform *> transforms, roots;
};

struct MoveAll : Trees {
    using Trees::Trees;

    void step() {
        for (Transform *transform : transforms) transform->local.position.x += TREE_NUDGE;
        for (Transform *root : roots) root->update_subtree();
    }
};

struct MoveSome : Trees {
    using Trees::Trees;

    void step() {
        dirty.clear();
        for (size_t left = bench_one_percent(transforms.size()); left > 0; left--) {
            dirty.push_back(transforms[bench_draw(&draws, transforms.size())]);
            dirty.back()->local.position.x += TREE_NUDGE;
        }
        for (Transform *transform : dirty) transform->update_subtree();
    }

    std::vector<Transform *> dirty;
    uint64_t draws = 0;
};

const Case<MoveAll> hierarchy_all("hierarchy_all", BENCH_CLASSIC);
const Case<MoveSome> hierarchy_1pct("hierarchy_1pct", BENCH_CLASSIC);

} // namespace
