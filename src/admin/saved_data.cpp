#include "admin/saved_data.h"

#include <fmt/format.h>

namespace ringside::admin {

shape::SavedData SavedDataView::decode(const std::string& game, const std::string& stored) {
    for (const SavedShape& registered : registered_.all) {
        if (registered.game == game) shapes_.add(registered.text);
    }
    shape::SavedData data = shape::decode_saved(bytes_of(stored));
    data.shape = registered_.shape_of(game, data.version, data.shape);
    return data;
}

std::uint32_t SavedDataView::version_of(const std::string& stored) try {
    return shape::decode_saved(bytes_of(stored)).version;
} catch (const shape::Unreadable&) {
    return 0;
}

shape::Json SavedDataView::show(const std::string& game, const std::string& stored) try {
    const shape::SavedData data = decode(game, stored);
    shape::Json shown = shape::to_json_or_hex(shapes_.find(data.shape), data.bytes);
    // An older binary wrote it last. The fields that it keeps aside are the player's too.
    for (const shape::Shaped& aside : data.aside) {
        const shape::Json newer = shape::to_json(shapes_.at(aside.shape), aside.bytes);
        if (!shown.is_object() || !newer.is_object()) continue;
        shape::Json merged = newer;
        merged.update(shown, true);
        shown = std::move(merged);
    }
    return shown;
} catch (const shape::Unreadable&) {
    return shape::to_json_or_hex(nullptr, bytes_of(stored));
}

SavedDataView::Change SavedDataView::set(const std::string& stored, const GameType* own, const Edit& wanted) {
    const std::string& game = wanted.game;
    shape::SavedData data = decode(game, stored);
    const std::unique_ptr<Lobby> lobby = own != nullptr && own->create_lobby ? own->create_lobby() : nullptr;
    if (const shape::Shape* shape = lobby ? shape::shape_of(shapes_, *lobby) : nullptr) {
        if (data.version == 0) {
            data = {lobby->version(),
                    shape->hash(),
                    {shape->default_value().begin(), shape->default_value().end()}};
        } else if (data.version == lobby->version()) {
            data = shape::bring_up_to_date(shapes_, *lobby, std::move(data));
        }
    }
    // A migration may change a field's unit, and would then change the new value too.
    if (const std::uint32_t meant = wanted.version != 0 || !lobby ? wanted.version : lobby->version();
        meant != 0 && meant != data.version) {
        throw shape::Unreadable{
            fmt::format("the player's data has version {0}, not {1}. To give a value in the terms of "
                        "version {0}, pass --data-version {0}",
                        data.version, meant)};
    }
    if (data.shape == shape::Hash::none)
        throw shape::Unreadable{"there is no game " + game + " whose saved data has fields"};

    const shape::Shape& shape = shapes_.at(data.shape);
    shape::Edit edit = shape::set_field(shape, data.bytes, wanted.path, wanted.value);
    if (edit.bytes.size() > std::max(max_saved_bytes, data.bytes.size()))
        throw shape::Unreadable{"saved data may have 64 KiB at most"};
    data.bytes = std::move(edit.bytes);
    return {std::string{text_of(shape::encode_saved(data))}, std::move(edit.before)};
}

}  // namespace ringside::admin
