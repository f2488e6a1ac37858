#pragma once

#include <ringside/server.h>

#include "persist/stores/shape_registry.h"
#include "shape/json.h"
#include "shape/saved_data.h"

namespace ringside::admin {

/// Shows and edits players' saved data. It uses the shapes in Redis, so it needs no game's code.
class SavedDataView {
public:
    explicit SavedDataView(RegisteredShapes registered) : registered_(std::move(registered)) {}

    /// `stored` is the field `data:GAME`. Data with no shape, or that cannot be read, is shown as hex.
    shape::Json show(const std::string& game, const std::string& stored);

    /// 0 if it is damaged.
    static std::uint32_t version_of(const std::string& stored);

    struct Change {
        std::string stored;
        shape::Json before;
    };

    struct Edit {
        std::string game;
        std::string path;
        shape::Json value;
        /// The older version of the data that `value` is meant for. 0: this binary's.
        std::uint32_t version = 0;
    };

    /// `own` is this binary's game of that name, if it has one. The data is first brought to its shape where
    /// that needs no migration, so that a newcomer's data and new fields can be set too. Throws
    /// shape::Unreadable.
    Change set(const std::string& stored, const GameType* own, const Edit& wanted);

private:
    shape::SavedData decode(const std::string& game, const std::string& stored);

    RegisteredShapes registered_;
    shape::ShapeCache shapes_;
};

}  // namespace ringside::admin
