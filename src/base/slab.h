#pragma once

#include <ringside/ids.h>

#include <deque>
#include <optional>
#include <vector>

#include "base/error.h"

namespace ringside {

/// Stores values under small ids, which are reused. A value never moves.
template <class Id, class Value>
class Slab {
public:
    Id insert(Value value) {
        if (free_.empty()) {
            free_.push_back(static_cast<Id>(slots_.size()));
            slots_.emplace_back();
        }
        const Id id = free_.back();
        free_.pop_back();
        slots_[raw(id)].emplace(std::move(value));
        return id;
    }

    void erase(Id id) {
        slots_[raw(id)].reset();
        free_.push_back(id);
    }

    /// Null when the id is not in use.
    Value* find(Id id) {
        if (raw(id) >= slots_.size()) return nullptr;
        std::optional<Value>& slot = slots_[raw(id)];
        return slot ? &*slot : nullptr;
    }

    Value& operator[](Id id) {
        Value* value = find(id);
        ensure(value != nullptr);
        return *value;
    }

    /// `visit(id, value)` may erase the value that it is given.
    template <class Visit>
    void for_each(Visit visit) {
        for (std::size_t index = 0; index < slots_.size(); ++index) {
            if (Value* value = find(static_cast<Id>(index))) visit(static_cast<Id>(index), *value);
        }
    }

    [[nodiscard]] std::size_t size() const { return slots_.size() - free_.size(); }

private:
    std::deque<std::optional<Value>> slots_;
    std::vector<Id> free_;
};

}  // namespace ringside
