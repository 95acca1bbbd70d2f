// Every workload on EnTT, in one file because each would compile the registry again. A loop looks its storages up once,
// instead of asking the registry for each entity. Groups appear where there is something to sweep.
#include "peer.hpp"

#include <entt/entity/registry.hpp>
#include <entt/entity/snapshot.hpp>

#include <array>
#include <functional>
#include <tuple>
#include <utility>
#include <vector>

namespace {

using bench::C;
using bench::Case;
using Entities = std::vector<entt::entity>;

template <unsigned... Numbers> uint64_t checksum_of(const entt::registry &registry, const Entities &entities) {
    uint64_t sum = 0;
    auto add = [&](const auto *storage) {
        for (size_t i = 0; storage && i < entities.size(); i++) {
            if (storage->contains(entities[i])) sum += bench::digest(i, storage->get(entities[i]));
        }
    };
    (add(registry.storage<C<Numbers>>()), ...);
    return sum;
}

Entities shuffle(const Entities &entities) {
    bench::Block<uint32_t> order(bench_shuffled(entities.size()));
    Entities shuffled(entities.size());
    for (size_t i = 0; i < entities.size(); i++) shuffled[i] = entities[order[i]];
    return shuffled;
}

/// A registry, and its entities in the order of the workload's objects.
struct World {
    explicit World(size_t n) : entities(n) {}

    /// Spawns the objects with C<Numbers>..., at their first values: all of them, or those that sweep_has allows.
    template <unsigned... Numbers> void fill(bool all = true) {
        registry.create(entities.begin(), entities.end());
        (give<Numbers>(all), ...);
    }

    template <unsigned Number> void give(bool all) {
        auto &storage = registry.storage<C<Number>>();
        for (size_t i = 0; i < entities.size(); i++) {
            if (all || sweep_has(i, Number)) storage.emplace(entities[i], C<Number>{BENCH_XYZ(i, Number)});
        }
    }

    uint64_t checksum() const { return checksum_of<0, 1, 2, 3, 4, 5, 6, 7, 8, 9>(registry, entities); }

    entt::registry registry;
    Entities entities;
};

// ---- Sweeps ----

constexpr auto sweep_rule = [](auto &to, const auto &from) { SWEEP_RULE(&to, &from, BENCH_DT); };

template <bool Grouped, bool Fragmented> struct Move : World {
    explicit Move(size_t n) : World(n) { Fragmented ? fill<0, 1, 2, 3, 4, 5, 6, 7, 8, 9>(false) : fill<0, 1, 2>(); }

    void step() {
        if constexpr (Grouped) {
            group.each(sweep_rule);
        } else {
            registry.view<C<0>, const C<1>>().each(sweep_rule);
        }
    }

    using Group = decltype(registry.group<C<0>, C<1>>());
    Group group = Grouped ? registry.group<C<0>, C<1>>() : Group{};
};

const Case<Move<false, false>> iterate2_view("iterate2", BENCH_ENTT_VIEW);
const Case<Move<true, false>> iterate2_group("iterate2", BENCH_ENTT_GROUP);
const Case<Move<false, true>> fragmented_view("fragmented", BENCH_ENTT_VIEW);
const Case<Move<true, true>> fragmented_group("fragmented", BENCH_ENTT_GROUP);

struct MixedViews : World {
    explicit MixedViews(size_t n) : World(n) { fill<0, 1, 2, 3, 4, 5, 6>(false); }

    void step() {
#define SWEEP_VIEW(to, from) registry.view<C<to>, const C<from>>().each(sweep_rule);
        MIXED7_EACH_SYSTEM(SWEEP_VIEW)
    }
};

// A component has one owner at most, so three groups own both of theirs, one owns one, and three own none.
auto groups_of(entt::registry &r) {
    return std::tuple{r.group<C<0>, C<1>>(),          r.group(entt::get<C<1>, C<2>>), r.group<C<2>, C<3>>(),
                      r.group(entt::get<C<3>, C<4>>), r.group<C<4>, C<5>>(),          r.group(entt::get<C<5>, C<6>>),
                      r.group<C<6>>(entt::get<C<0>>)};
}

struct MixedGroups : World {
    explicit MixedGroups(size_t n) : World(n) { fill<0, 1, 2, 3, 4, 5, 6>(false); }

    void step() {
        std::apply([](auto &...group) { (group.each(sweep_rule), ...); }, groups);
    }

    decltype(groups_of(registry)) groups = groups_of(registry);
};

const Case<MixedViews> mixed7_view("mixed7", BENCH_ENTT_VIEW);
const Case<MixedGroups> mixed7_group("mixed7", BENCH_ENTT_GROUP);

// ---- Hooks: a loop for each kind of behaviour. Only one group could own the position, so each owns its behaviour.
// ----

template <int Kind> struct Behaviour {
    float t, speed;
};

template <bool Grouped> struct Hooks : World {
    explicit Hooks(size_t n) : World(n) {
        fill<0>();
        for (size_t i = 0; i < n; i++) {
#define ADD_BEHAVIOUR(kind) \
    if (hooks_kind_of(i) == kind) registry.emplace<Behaviour<kind>>(entities[i], 0.0f, hooks_speed_of(i));
            HOOKS_EACH_KIND(ADD_BEHAVIOUR)
        }
    }

    template <int Kind> void sweep() {
        auto update = [](Behaviour<Kind> &self, C<0> &position) {
            hooks_rule(Kind, &self.t, self.speed, &position.x, BENCH_DT);
        };
        if constexpr (Grouped) {
            group_of<Kind>().each(update);
        } else {
            registry.view<Behaviour<Kind>, C<0>>().each(update);
        }
    }

    // Flattening the making of a group would only cost compile time.
    template <int Kind> [[gnu::noinline]] auto group_of() { return registry.group<Behaviour<Kind>>(entt::get<C<0>>); }

    void step() {
#define SWEEP_KIND(kind) sweep<kind>();
        HOOKS_EACH_KIND(SWEEP_KIND)
    }
};

const Case<Hooks<false>> hooks_view("hooks", BENCH_ENTT_VIEW);
const Case<Hooks<true>> hooks_group("hooks", BENCH_ENTT_GROUP);

// ---- Lifetime ----

[[gnu::flatten, gnu::noinline]] void spawn_each(entt::registry &registry, Entities &entities) {
    auto &c0 = registry.storage<C<0>>();
    auto &c1 = registry.storage<C<1>>();
    auto &c2 = registry.storage<C<2>>();
    for (size_t i = 0, n = entities.size(); i < n; i++) {
        entt::entity entity = entities[i] = registry.create();
        c0.emplace(entity, C<0>{BENCH_QUICK_XYZ(i, 0)});
        c1.emplace(entity, C<1>{BENCH_QUICK_XYZ(i, 1)});
        c2.emplace(entity, C<2>{BENCH_QUICK_XYZ(i, 2)});
    }
}

uint64_t checksum_with_count(entt::registry &registry, const Entities &entities) {
    return checksum_of<0, 1, 2>(registry, entities) + registry.storage<entt::entity>().free_list();
}

struct Create : World {
    explicit Create(size_t n) : World(n) { step(); }

    void prepare() {
        for (entt::entity entity : entities) registry.destroy(entity);
    }
    void step() { spawn_each(registry, entities); }
    uint64_t checksum() { return checksum_with_count(registry, entities); }
};

struct BulkCreate : Create {
    explicit BulkCreate(size_t n) : Create(n) {
        for (size_t i = 0; i < n; i++) {
            c0.push_back({BENCH_QUICK_XYZ(i, 0)});
            c1.push_back({BENCH_QUICK_XYZ(i, 1)});
            c2.push_back({BENCH_QUICK_XYZ(i, 2)});
        }
    }

    void step() {
        registry.create(entities.begin(), entities.end());
        registry.insert<C<0>>(entities.begin(), entities.end(), c0.begin());
        registry.insert<C<1>>(entities.begin(), entities.end(), c1.begin());
        registry.insert<C<2>>(entities.begin(), entities.end(), c2.begin());
    }

    std::vector<C<0>> c0;
    std::vector<C<1>> c1;
    std::vector<C<2>> c2;
};

struct Destroy : World {
    using World::World;

    void prepare() {
        spawn_each(registry, entities);
        shuffled = shuffle(entities);
    }
    void step() {
        for (entt::entity entity : shuffled) registry.destroy(entity);
    }
    uint64_t checksum() {
        spawn_each(registry, entities);
        return checksum_with_count(registry, entities);
    }

    Entities shuffled;
};

template <bool Filled> struct NewWorld {
    explicit NewWorld(size_t n) : entities(n) {}

    void prepare() { registry.reset(); }
    void step() {
        registry = std::make_unique<entt::registry>();
        if (Filled) spawn_each(*registry, entities);
    }
    uint64_t checksum() {
        if (!Filled) spawn_each(*registry, entities);
        return checksum_with_count(*registry, entities);
    }

    std::unique_ptr<entt::registry> registry;
    Entities entities;
};

// EnTT has one way to make one entity.
const Case<Create> create("create", BENCH_ENTT_VIEW);
const Case<Create> create_stepwise("create_stepwise", BENCH_ENTT_VIEW);
const Case<BulkCreate> bulk_create("bulk_create", BENCH_ENTT_VIEW);
const Case<Destroy> destroy("destroy", BENCH_ENTT_VIEW);
const Case<NewWorld<true>> memory("memory", BENCH_ENTT_VIEW);
const Case<NewWorld<false>> empty_world("empty_world", BENCH_ENTT_VIEW);

// ---- Access through shuffled handles ----

struct AddRemove : World {
    explicit AddRemove(size_t n) : World(n) {
        fill<0, 1, 2, 3>();
        shuffled = shuffle(entities);
    }

    void add() {
        for (size_t i = 0, n = shuffled.size(); i < n; i++) fifth.emplace(shuffled[i], C<4>{BENCH_QUICK_XYZ(i, 4)});
    }
    void step() {
        add();
        for (entt::entity entity : shuffled) fifth.erase(entity);
    }
    uint64_t checksum() {
        uint64_t before = World::checksum();
        add();
        return before + checksum_of<4>(registry, entities);
    }

    entt::storage_for_t<C<4>> &fifth = registry.storage<C<4>>();
    Entities shuffled;
};

struct RandomGet : World {
    explicit RandomGet(size_t n) : World(n) {
        fill<0, 1, 2>();
        shuffled = shuffle(entities);
    }

    void step() {
        const auto &c0 = registry.storage<C<0>>();
        float total = 0;
        for (entt::entity entity : shuffled) total += c0.get(entity).x;
        sum = total;
    }
    uint64_t checksum() const { return bench::digest(0, sum); }

    Entities shuffled;
    float sum = 0;
};

// All of EnTT's components are sparse.
const Case<AddRemove> add_remove("add_remove", BENCH_ENTT_VIEW);
const Case<AddRemove> add_remove_sparse("add_remove_sparse", BENCH_ENTT_VIEW);
const Case<RandomGet> random_get("random_get", BENCH_ENTT_VIEW);

// ---- Hierarchy: links in a component, and storages in an order that visits parents first ----

struct Links {
    entt::entity parent = entt::null, first_child = entt::null, next_sibling = entt::null;
};

struct Trees : World {
    // EnTT iterates from the last element to the first, so filling backward saves sorting.
    explicit Trees(size_t n) : World(n) {
        registry.create(entities.begin(), entities.end());
        for (size_t i = n; i-- > 0;) {
            locals.emplace(entities[i], tree_first_local(i));
            matrices.emplace(entities[i]);
            links.emplace(entities[i]);
        }
        for (size_t i = n; i-- > 0;) {
            if (tree_is_root(i)) continue;
            Links &own = links.get(entities[i]);
            own.parent = entities[tree_parent_of(i)];
            own.next_sibling = std::exchange(links.get(own.parent).first_child, entities[i]);
        }
        for (entt::entity entity : entities) update(locals.get(entity), links.get(entity), matrices.get(entity));
    }

    void update(const tree_local &local, const Links &own, tr_affine &matrix) const {
        matrix = tree_rule(own.parent == entt::null ? nullptr : &matrices.get(own.parent), &local);
    }

    uint64_t checksum() const {
        uint64_t sum = 0;
        for (size_t i = 0; i < entities.size(); i++) sum += bench::digest(i, matrices.get(entities[i]));
        return sum;
    }

    entt::storage_for_t<tree_local> &locals = registry.storage<tree_local>();
    entt::storage_for_t<Links> &links = registry.storage<Links>();
    entt::storage_for_t<tr_affine> &matrices = registry.storage<tr_affine>();
};

template <bool Grouped> struct MoveAll : Trees {
    explicit MoveAll(size_t n) : Trees(n) {
        if constexpr (Grouped) {
            group = registry.group<tree_local, Links, tr_affine>();
            group.sort(std::less<entt::entity>());
        }
    }

    void step() {
        for (tree_local &local : locals) local.position.x += TREE_NUDGE;
        auto each = [this](const tree_local &local, const Links &own, tr_affine &matrix) {
            update(local, own, matrix);
        };
        if constexpr (Grouped) {
            group.each(each);
        } else {
            registry.view<const tree_local, const Links, tr_affine>().each(each);
        }
    }

    decltype(registry.group<tree_local, Links, tr_affine>()) group;
};

struct MoveSome : Trees {
    using Trees::Trees;

    void step() {
        dirty.clear();
        for (size_t left = bench_one_percent(entities.size()); left > 0; left--) {
            dirty.push_back(entities[bench_draw(&draws, entities.size())]);
            locals.get(dirty.back()).position.x += TREE_NUDGE;
        }
        for (entt::entity entity : dirty) {
            entt::entity parent = links.get(entity).parent;
            update_subtree(entity, parent == entt::null ? nullptr : &matrices.get(parent));
        }
    }

    [[gnu::flatten]] void update_subtree(entt::entity entity, const tr_affine *above) {
        const tr_affine &matrix = matrices.get(entity) = tree_rule(above, &locals.get(entity));
        for (auto child = links.get(entity).first_child; child != entt::null; child = links.get(child).next_sibling) {
            update_subtree(child, &matrix);
        }
    }

    Entities dirty;
    uint64_t draws = 0;
};

const Case<MoveAll<false>> hierarchy_all_view("hierarchy_all", BENCH_ENTT_VIEW);
const Case<MoveAll<true>> hierarchy_all_group("hierarchy_all", BENCH_ENTT_GROUP);
const Case<MoveSome> hierarchy_1pct("hierarchy_1pct", BENCH_ENTT_VIEW);

// ---- History: the snapshot API, into memory that is allocated once ----

struct Writer {
    template <class T> void operator()(const T &value) {
        memcpy(at, &value, sizeof value);
        at += sizeof value;
    }
    std::byte *at;
};

struct Reader {
    template <class T> void operator()(T &value) {
        memcpy(&value, at, sizeof value);
        at += sizeof value;
    }
    const std::byte *at;
};

struct History : World {
    History(size_t n, bool change_all) : World(n), all(change_all) {
        fill<0, 1, 2>();
        // Each of the four storages writes its counts, and then an entity, with its component if any, per object.
        for (auto &slot : slots) slot.resize(64 + n * (4 * sizeof(entt::entity) + 3 * sizeof(C<0>)));
        play(HISTORY_SLOTS);
    }

    void change() {
        if (all) {
            for (auto &c0 : registry.storage<C<0>>()) HISTORY_RULE(&c0);
            for (auto &c1 : registry.storage<C<1>>()) HISTORY_RULE(&c1);
            for (auto &c2 : registry.storage<C<2>>()) HISTORY_RULE(&c2);
            return;
        }
        for (size_t left = bench_one_percent(entities.size()); left > 0; left--) {
            auto &c0 = registry.get<C<0>>(entities[bench_draw(&draws, entities.size())]);
            HISTORY_RULE(&c0);
        }
    }

    [[gnu::flatten, gnu::noinline]] void save() {
        Writer out{slots[++tick % HISTORY_SLOTS].data()};
        entt::snapshot{registry}.get<entt::entity>(out).get<C<0>>(out).get<C<1>>(out).get<C<2>>(out);
    }

    // The loader wants an empty registry. Emptying the storages is quicker than a new one, as they keep their memory.
    [[gnu::flatten, gnu::noinline]] void restore() {
        registry.clear<C<0>, C<1>, C<2>>();
        registry.storage<entt::entity>().clear();
        Reader in{slots[--tick % HISTORY_SLOTS].data()};
        entt::snapshot_loader{registry}.get<entt::entity>(in).get<C<0>>(in).get<C<1>>(in).get<C<2>>(in);
    }

    void play(int ticks) {
        for (int i = 0; i < ticks; i++) change(), save();
    }

    uint64_t checksum() {
        uint64_t present = World::checksum();
        restore();
        return present + World::checksum();
    }

    bool all;
    std::array<std::vector<std::byte>, HISTORY_SLOTS> slots;
    size_t tick = 0;
    uint64_t draws = 0;
};

template <bool All> struct Save : History {
    explicit Save(size_t n) : History(n, All) {}
    void prepare() { change(); }
    void step() { save(); }
};

template <bool All> struct Restore : History {
    explicit Restore(size_t n) : History(n, All) {}
    void prepare() { play(HISTORY_TICKS_PER_RESTORE); }
    void step() { restore(); }
};

const Case<Save<true>> save_all("save_all", BENCH_ENTT_VIEW);
const Case<Save<false>> save_1pct("save_1pct", BENCH_ENTT_VIEW);
const Case<Restore<true>> restore_all("restore_all", BENCH_ENTT_VIEW);
const Case<Restore<false>> restore_1pct("restore_1pct", BENCH_ENTT_VIEW);

} // namespace
