#include "shape/json.h"

#include <fmt/format.h>

#include <boost/algorithm/hex.hpp>
#include <boost/algorithm/string/split.hpp>

#include "shape/value.h"

namespace ringside::shape {
namespace {

using Kind = Type::Kind;

bool is_keyed_by_name(const Type& map) {
    return map.parts[0]->kind == Kind::text || map.parts[0]->is_integer();
}

Json show(const Type& type, Bytes value);

Json show_integer(const Type& type, Bytes value) {
    const Integer number = read_integer(type, value);
    if (number < 0) return static_cast<std::int64_t>(number);
    const Type::Enumerator* named = type.enumerator_of(static_cast<std::uint64_t>(number));
    return named != nullptr ? Json(named->name) : Json(static_cast<std::uint64_t>(number));
}

Json show_map(const Type& type, const std::vector<Bytes>& parts) {
    // Entries are appended: the keys are known to differ, and looking each up would take quadratic time.
    Json::object_t entries;
    Json pairs = Json::array();
    for (std::size_t index = 0; index < parts.size(); index += 2) {
        Json key = show(*type.parts[0], parts[index]);
        Json value = show(*type.parts[1], parts[index + 1]);
        if (is_keyed_by_name(type)) {
            entries.emplace_back(key.is_string() ? key.get<std::string>() : key.dump(), std::move(value));
        } else {
            pairs.push_back(Json::array({std::move(key), std::move(value)}));
        }
    }
    return is_keyed_by_name(type) ? Json(std::move(entries)) : pairs;
}

Json show_parts(const Type& type, Bytes value) {
    const std::vector<Bytes> parts = split(type, value);
    if (type.kind == Kind::map) return show_map(type, parts);
    if (type.kind == Kind::optional) return parts.empty() ? Json{} : show(*type.parts[0], parts[0]);
    if (type.kind == Kind::variant)
        return {{"choice", choice_of(value)}, {"value", show(*type.parts[choice_of(value)], parts[0])}};
    Json shown = type.kind == Kind::record ? Json::object() : Json::array();
    for (std::size_t index = 0; index < parts.size(); ++index) {
        Json& place = type.kind == Kind::record ? shown[type.field_names[index]] : shown[index];
        place = show(part_of(type, index), parts[index]);
    }
    return shown;
}

Json show(const Type& type, Bytes value) {
    switch (type.kind) {
        case Kind::boolean: return value[0] != 0;
        case Kind::unsigned_number:
        case Kind::signed_number: return show_integer(type, value);
        case Kind::real_number: return read_real(type, value);
        case Kind::text: return text_of(value.subspan(sizeof(std::uint32_t)));
        case Kind::opaque: return boost::algorithm::hex_lower(std::string{text_of(value)});
        case Kind::seats: {
            Json seats = Json::array();
            for (const Seat seat : read_object<SeatSet>(value)) seats.push_back(seat);
            return seats;
        }
        default: return show_parts(type, value);
    }
}

/// The opposite of `show`.
class JsonEncoder {
public:
    Buffer out;

    void write(const Type& type, const Json& value) {
        const auto require = [&](bool holds) {
            if (holds) return;
            throw Unreadable{fmt::format("{:.60} does not fit the type {:.60}",
                                         value.dump(-1, ' ', false, Json::error_handler_t::replace),
                                         type.text)};
        };
        require(type.parts.empty() && type.kind != Kind::record ? write_leaf(type, value)
                                                                : write_parts(type, value));
    }

private:
    bool write_integer_from(const Type& type, const Json& value) {
        if (value.is_number_unsigned()) return write_integer(type, value.get<std::uint64_t>(), out);
        if (value.is_number_integer()) return write_integer(type, value.get<std::int64_t>(), out);
        const Type::Enumerator* named =
            value.is_string() ? type.enumerator_named(value.get<std::string>()) : nullptr;
        return named != nullptr && write_integer(type, named->value, out);
    }

    bool write_seats(const Json& value) {
        SeatSet seats;
        for (const Json& seat : value) {
            if (!seat.is_number_unsigned() || seat >= max_room_size) return false;
            seats.insert(seat.get<Seat>());
        }
        append(out, object_bytes(seats));
        return value.is_array();
    }

    bool write_hex(const Type& type, const std::string& hex) {
        if (hex.size() != 2 * type.size.value_or(0) ||
            hex.find_first_not_of("0123456789abcdefABCDEF") != std::string::npos)
            return false;
        boost::algorithm::unhex(hex, std::back_inserter(out));
        return true;
    }

    bool write_leaf(const Type& type, const Json& value) {
        if (type.is_integer()) return write_integer_from(type, value);
        if (type.kind == Kind::real_number)
            return value.is_number() && write_real(type, value.get<double>(), out);
        if (type.kind == Kind::seats) return write_seats(value);
        if (type.kind == Kind::boolean) {
            out.push_back(value == true ? 1 : 0);
            return value.is_boolean();
        }
        if (!value.is_string()) return false;
        const auto& text = value.get_ref<const std::string&>();
        if (type.kind == Kind::opaque) return write_hex(type, text);
        write_count(text.size(), out);
        append(out, bytes_of(text));
        return true;
    }

    bool write_map(const Type& type, const Json& value) {
        if (is_keyed_by_name(type) ? !value.is_object() : !value.is_array()) return false;
        write_count(value.size(), out);
        for (const auto& entry : value.items()) {
            const Json& item = entry.value();
            if (value.is_array() && (!item.is_array() || item.size() != 2)) return false;
            const Json number =
                type.parts[0]->is_integer() ? Json::parse(entry.key(), nullptr, false) : Json{};
            write(*type.parts[0], value.is_array()     ? item[0]
                                  : number.is_number() ? number
                                                       : Json(entry.key()));
            write(*type.parts[1], value.is_array() ? item[1] : item);
        }
        return true;
    }

    bool write_record(const Type& type, const Json& value) {
        if (!value.is_object() || value.size() != type.parts.size()) return false;
        for (std::size_t field = 0; field < type.parts.size(); ++field) {
            if (!value.contains(type.field_names[field])) return false;
            write(*type.parts[field], value[type.field_names[field]]);
        }
        return true;
    }

    bool write_variant(const Type& type, const Json& value) {
        const Json choice =
            value.is_object() && value.contains("value") ? value.value("choice", Json{}) : Json{};
        if (!choice.is_number_unsigned() || choice >= type.parts.size()) return false;
        write_count(choice.get<std::size_t>(), out);
        write(*type.parts[choice.get<std::size_t>()], value["value"]);
        return true;
    }

    bool write_parts(const Type& type, const Json& value) {
        if (type.kind == Kind::map) return write_map(type, value);
        if (type.kind == Kind::record) return write_record(type, value);
        if (type.kind == Kind::variant) return write_variant(type, value);
        if (type.kind == Kind::optional) {
            out.push_back(value.is_null() ? 0 : 1);
            if (!value.is_null()) write(*type.parts[0], value);
            return true;
        }
        if (!value.is_array() || (type.kind == Kind::array && value.size() != type.length)) return false;
        if (type.kind != Kind::array) write_count(value.size(), out);
        for (const Json& item : value) write(*type.parts[0], item);
        return true;
    }
};

Buffer encode_json(const Shape& shape, const Json& value) {
    JsonEncoder encoder;
    encoder.write(shape.root(), value);
    return std::move(encoder.out);
}

}  // namespace

Json to_json(const Shape& shape, Bytes bytes) {
    if (!fits(shape.root(), bytes)) throw Unreadable{"the stored bytes do not fit their shape"};
    return show(shape.root(), bytes);
}

Json to_json_or_hex(const Shape* shape, Bytes bytes) {
    return shape != nullptr ? to_json(*shape, bytes) : show({.kind = Kind::opaque}, bytes);
}

Edit set_field(const Shape& shape, Bytes bytes, std::string_view path, const Json& value) try {
    Json whole = to_json(shape, bytes);
    if (!std::ranges::equal(encode_json(shape, whole), bytes))
        throw Unreadable{"JSON cannot hold this data exactly, so an edit could change other fields"};
    Json::json_pointer pointer;
    std::vector<std::string> names;
    if (!path.empty()) boost::algorithm::split(names, path, [](char letter) { return letter == '.'; });
    for (const std::string& name : names) pointer /= name;

    const bool exists = whole.contains(pointer);
    const Json::json_pointer parent = pointer.parent_pointer();
    if (!exists && !(whole.contains(parent) && whole[parent].is_object()))
        throw Unreadable{fmt::format("there is no field {}", path)};
    Json before = std::exchange(whole[pointer], value);
    try {
        return {encode_json(shape, whole), std::move(before)};
    } catch (const Unreadable& error) {
        throw Unreadable{fmt::format(
            "{} {}: {}", exists ? "cannot set" : "there is no field or fitting map key", path, error.what())};
    }
} catch (const Json::out_of_range&) {
    throw Unreadable{fmt::format("there is no field {:.200}", path)};
}

}  // namespace ringside::shape
