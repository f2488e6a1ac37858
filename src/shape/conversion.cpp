#include "shape/conversion.h"

#include <fmt/format.h>

#include "shape/value.h"

namespace ringside::shape {
namespace {

using Kind = Type::Kind;
using Step = Plan::Step;

/// A value, and the step that leads from its type.
struct Value {
    const Step* step = nullptr;
    Bytes bytes;
};

/// The first element is the value itself. The others supply the fields that it lacks.
using Values = std::vector<Value>;

void convert_value(const Values& values, Bytes initial, Buffer& out);

[[noreturn]] void refuse(const Step& step) {
    throw Unreadable{fmt::format("the stored value of {} does not fit its type {:.60}",
                                 step.path.empty() ? "the data" : step.path, step.to->text)};
}

Buffer converted_key(const Step& map, Bytes key) {
    Buffer converted;
    convert_value({{map.parts[0], key}}, map.to->defaults[0], converted);
    return converted;
}

/// The converted keys of a map, with its values as they are. A key that does not fit has no match anyway.
std::map<Buffer, Bytes> entries_of(const Value& map) {
    std::map<Buffer, Bytes> entries;
    const std::vector<Bytes> parts = split(*map.step->from, map.bytes);
    for (std::size_t index = 0; index < parts.size(); index += 2) {
        try {
            entries.emplace(converted_key(*map.step, parts[index]), parts[index + 1]);
        } catch (const Unreadable&) {
            continue;
        }
    }
    return entries;
}

void convert_number(const Value& value, Buffer& out) {
    const Step& step = *value.step;
    if (step.to->kind == Kind::real_number) {
        if (!write_real(*step.to, read_real(*step.from, value.bytes), out)) refuse(step);
        return;
    }
    Integer number = read_integer(*step.from, value.bytes);
    if (const auto moved = step.moved_values.find(static_cast<std::uint64_t>(number));
        moved != step.moved_values.end()) {
        if (!moved->second) refuse(step);
        number = *moved->second;
    }
    if (!write_integer(*step.to, number, out)) refuse(step);
}

/// Records and arrays, whose parts have fixed places.
void convert_places(const Values& values, Bytes initial, Buffer& out) {
    const Type& to = *values.front().step->to;
    const std::vector<Bytes> defaults = split(to, initial);
    std::vector<Values> places(defaults.size());
    for (const auto& [step, bytes] : values) {
        const std::vector<Bytes> parts = split(*step->from, bytes);
        for (std::size_t place = 0; place < places.size(); ++place) {
            const std::size_t source = to.kind == Kind::record ? step->sources[place] : place;
            if (source < parts.size())
                places[place].push_back({step->parts[place % step->parts.size()], parts[source]});
        }
    }
    for (std::size_t place = 0; place < places.size(); ++place)
        convert_value(places[place], defaults[place], out);
}

void convert_map(const Values& values, Buffer& out) {
    const Step& step = *values.front().step;
    std::vector<std::map<Buffer, Bytes>> others;
    for (const Value& other : std::span{values}.subspan(1)) others.push_back(entries_of(other));
    const std::vector<Bytes> parts = split(*step.from, values.front().bytes);
    write_count(parts.size() / 2, out);
    for (std::size_t index = 0; index < parts.size(); index += 2) {
        const Buffer key = converted_key(step, parts[index]);
        append(out, key);
        Values entry{{step.parts[1], parts[index + 1]}};
        for (std::size_t other = 0; other < others.size(); ++other) {
            if (const auto found = others[other].find(key); found != others[other].end())
                entry.push_back({values[other + 1].step->parts[1], found->second});
        }
        convert_value(entry, step.to->defaults[1], out);
    }
}

void convert_optional(const Values& values, Buffer& out) {
    out.push_back(values.front().bytes[0]);
    if (values.front().bytes[0] == 0) return;
    Values held;
    for (const auto& [step, bytes] : values) {
        if (bytes[0] != 0) held.push_back({step->parts[0], bytes.subspan(1)});
    }
    convert_value(held, values.front().step->to->defaults[0], out);
}

/// Lists, sets and variants. Nothing can be filled in, since their parts have no lasting places.
void convert_sequence(const Value& value, Buffer& out) {
    const Step& step = *value.step;
    const std::size_t part = step.to->kind == Kind::variant ? choice_of(value.bytes) : 0;
    if (part >= step.parts.size()) refuse(step);
    append(out, value.bytes.first(sizeof(std::uint32_t)));
    for (const Bytes item : split(*step.from, value.bytes))
        convert_value({{step.parts[part], item}}, step.to->defaults[part], out);
}

/// `initial` is the default at this place.
void convert_value(const Values& values, Bytes initial, Buffer& out) {
    if (values.empty()) return append(out, initial);
    const Value& first = values.front();
    if (first.step->is_copy) return append(out, first.bytes);
    if (first.step->is_retyped) refuse(*first.step);

    Values usable = values;
    std::erase_if(usable, [](const Value& value) { return value.step->is_retyped; });
    switch (first.step->to->kind) {
        case Kind::record:
        case Kind::array: return convert_places(usable, initial, out);
        case Kind::map: return convert_map(usable, out);
        case Kind::optional: return convert_optional(usable, out);
        case Kind::list:
        case Kind::set:
        case Kind::variant: return convert_sequence(first, out);
        default: return convert_number(first, out);
    }
}

void prune_value(const Value& aside, Bytes current, Buffer& out);

void prune_map(const Value& aside, Bytes current, Buffer& out) {
    const Step& step = *aside.step;
    std::map<Buffer, Bytes> present;
    const std::vector<Bytes> current_parts = split(*step.to, current);
    for (std::size_t index = 0; index < current_parts.size(); index += 2)
        present.emplace(Buffer{current_parts[index].begin(), current_parts[index].end()},
                        current_parts[index + 1]);

    Buffer kept;
    std::size_t count = 0;
    const std::vector<Bytes> parts = split(*step.from, aside.bytes);
    for (std::size_t index = 0; index < parts.size(); index += 2) {
        const auto found = present.find(converted_key(step, parts[index]));
        if (found == present.end()) continue;
        ++count;
        append(kept, parts[index]);
        prune_value({step.parts[1], parts[index + 1]}, found->second, kept);
    }
    write_count(count, out);
    append(out, kept);
}

void prune_places(const Value& aside, Bytes current, Buffer& out) {
    const Step& step = *aside.step;
    const std::vector<Bytes> current_parts = split(*step.to, current);
    const std::vector<Bytes> parts = split(*step.from, aside.bytes);
    for (std::size_t source = 0; source < parts.size(); ++source) {
        const std::size_t place = step.to->kind == Kind::record
                                      ? std::ranges::find(step.sources, source) - step.sources.begin()
                                      : source;
        if (place >= current_parts.size()) {
            append(out, parts[source]);
        } else {
            prune_value({step.parts[place % step.parts.size()], parts[source]}, current_parts[place], out);
        }
    }
}

void prune_value(const Value& aside, Bytes current, Buffer& out) {
    const Step& step = *aside.step;
    const Kind kind = step.to->kind;
    if (step.is_copy) return append(out, current);
    if (step.is_retyped) return append(out, aside.bytes);
    if (kind == Kind::record || kind == Kind::array) return prune_places(aside, current, out);
    if (kind == Kind::map) return prune_map(aside, current, out);
    if (kind != Kind::optional) return append(out, aside.bytes);
    const bool is_held = aside.bytes[0] != 0 && current[0] != 0;
    out.push_back(is_held ? 1 : 0);
    if (is_held) prune_value({step.parts[0], aside.bytes.subspan(1)}, current.subspan(1), out);
}

Value checked(Source source) {
    const Step& root = source.plan->root();
    if (!fits(*root.from, source.bytes)) throw Unreadable{"the stored bytes do not fit their shape"};
    return {&root, source.bytes};
}

}  // namespace

Buffer convert(const Shape& to, std::span<const Source> sources) {
    Values values;
    for (const Source& source : sources) values.push_back(checked(source));
    Buffer out;
    convert_value(values, to.default_value(), out);
    return out;
}

Buffer prune(Source aside, const Shape& to, Bytes current) {
    if (!fits(to.root(), current)) throw Unreadable{"the new bytes do not fit their shape"};
    Buffer out;
    prune_value(checked(aside), current, out);
    return out;
}

}  // namespace ringside::shape
