// The usual C++ design: a heap object per component, virtual hooks, and a vector and a hash map per object.
#ifndef TROUPE_BENCH_CLASSIC_HPP
#define TROUPE_BENCH_CLASSIC_HPP

#include "bench.hpp"

#include <memory>
#include <typeindex>
#include <unordered_map>
#include <vector>

namespace classic {

struct Component {
    virtual ~Component() = default;
    virtual void update(float) {}
};

/// A component that only holds a value.
template <class Value> struct Holder : Component {
    explicit Holder(Value first) : value(first) {}
    Value value;
};

class Object {
public:
    template <class T, class... Arguments> T &add(Arguments &&...arguments) {
        auto &added = components.emplace_back(std::make_unique<T>(std::forward<Arguments>(arguments)...));
        by_type[typeid(T)] = added.get();
        return static_cast<T &>(*added);
    }

    template <class T> T &get() const { return static_cast<T &>(*by_type.at(typeid(T))); }

    void update(float dt) {
        for (auto &component : components) component->update(dt);
    }

private:
    std::vector<std::unique_ptr<Component>> components;
    std::unordered_map<std::type_index, Component *> by_type;
};

struct Scene {
    Object &spawn() { return *objects.emplace_back(std::make_unique<Object>()); }

    void update(float dt) {
        for (auto &object : objects) object->update(dt);
    }

    /// The checksum of a value that every object holds.
    template <class Value> uint64_t checksum() const {
        uint64_t sum = 0;
        for (size_t i = 0; i < objects.size(); i++) sum += bench::digest(i, objects[i]->get<Holder<Value>>().value);
        return sum;
    }

    std::vector<std::unique_ptr<Object>> objects;
};

} // namespace classic

#endif
