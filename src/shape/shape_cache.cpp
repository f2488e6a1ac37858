#include "shape/shape_cache.h"

#include <fmt/format.h>

#include "shape/conversion.h"

namespace ringside::shape {
namespace {

/// The leaves of a type in the order of their bytes, without the names and nesting of records.
void flatten(const Type& type, std::vector<std::pair<std::string_view, const Type*>>& leaves,
             std::string_view name) {
    if (type.kind != Type::Kind::record) return leaves.push_back({name, &type});
    for (std::size_t field = 0; field < type.parts.size(); ++field)
        flatten(*type.parts[field], leaves, type.field_names[field]);
}

/// Whether the bytes of one can be read as the other by position, with no field landing in another's place.
bool is_same_layout(const Type& from, const Type& to, std::size_t depth = 0) {
    constexpr std::size_t deepest = 8;
    std::vector<std::pair<std::string_view, const Type*>> written;
    std::vector<std::pair<std::string_view, const Type*>> read;
    flatten(from, written, {});
    flatten(to, read, {});
    return std::ranges::equal(written, read, [&](const auto& one, const auto& other) {
        const auto has_its_name = [&](const auto& leaf) { return leaf.first == one.first; };
        if (one.first != other.first && std::ranges::any_of(read, has_its_name)) return false;
        const Type& a = *one.second;
        const Type& b = *other.second;
        if (a.parts.empty() || b.parts.empty())
            return a.size == b.size &&
                   (a.kind == Type::Kind::real_number) == (b.kind == Type::Kind::real_number);
        return a.kind == b.kind && a.length == b.length && depth < deepest &&
               std::ranges::equal(
                   a.parts, b.parts,
                   [&](const Type* x, const Type* y) { return is_same_layout(*x, *y, depth + 1); });
    });
}

}  // namespace

const Shape& ShapeCache::own(Describe describe) {
    if (const auto found = own_.find(describe); found != own_.end()) return found->second;
    add(describe().text);
    return own_.try_emplace(describe, describe()).first->second;
}

const Shape& ShapeCache::add(std::string_view text) {
    const Hash hash = hash_of(text);
    if (const Shape* known = find(hash)) return *known;
    return stored_.try_emplace(hash, Description{std::string{text}}).first->second;
}

const Shape* ShapeCache::find(Hash hash) const {
    const auto found = stored_.find(hash);
    return found != stored_.end() ? &found->second : nullptr;
}

const Shape& ShapeCache::at(Hash hash) const {
    if (const Shape* known = find(hash)) return *known;
    throw Unreadable{fmt::format("its shape {:016x} is not stored", raw(hash))};
}

const Plan& ShapeCache::plan(const Shape& from, const Shape& to) {
    return plans_.try_emplace({&from, &to}, from, to).first->second;
}

Reading ShapeCache::read(Hash shape, Bytes bytes, std::span<const Shaped> aside, const Shape& to) {
    Reading reading;
    std::vector<Source> sources;
    const auto add_source = [&](Hash hash, Bytes value) {
        const Plan& found = plan(at(hash), to);
        sources.push_back({&found, value});
        const auto is_same_shape = [hash](const Shaped& newer) { return newer.shape == hash; };
        if (found.worst_from(Difference::Kind::missing) != nullptr &&
            std::ranges::none_of(reading.aside, is_same_shape))
            reading.aside.push_back({hash, {value.begin(), value.end()}});
    };
    add_source(shape, bytes);
    if (const Difference* loss = sources.front().plan->worst_from(Difference::Kind::missing_in_sequence))
        throw Unreadable{loss->describe()};
    for (const Shaped& earlier : aside) add_source(earlier.shape, earlier.bytes);
    reading.bytes = convert(to, sources);
    return reading;
}

Buffer ShapeCache::read_known_fields(const Shape& from, Bytes bytes, const Shape& to) {
    return convert(to, std::array{Source{&plan(from, to), bytes}});
}

void ShapeCache::prune(std::vector<Shaped>& aside, const Shape& to, Bytes current) {
    for (Shaped& earlier : aside)
        earlier.bytes = shape::prune({&plan(at(earlier.shape), to), earlier.bytes}, to, current);
}

ReadByName::ReadByName(ShapeCache& shapes, const Shape* shape, Bytes bytes, std::span<const Shaped> aside)
    : shapes_(shapes), shape_(shape), bytes_(bytes), aside_(aside) {
    if (shape != nullptr) current = this;
}

std::optional<Buffer> ReadByName::convert(Bytes bytes, Describe wanted) const {
    if (bytes.data() != bytes_.data() || bytes.size() != bytes_.size()) return std::nullopt;
    const Shape& to = shapes_.own(wanted);
    if (to.hash() == shape_->hash()) return std::nullopt;
    const Difference* loss = shapes_.plan(*shape_, to).worst_from(Difference::Kind::missing);
    if (loss == nullptr) return shapes_.read(shape_->hash(), bytes, aside_, to).bytes;
    // A game may write one struct and read another that only calls its fields differently. Reading by
    // position is safe as long as this same program also has the struct that was written.
    const auto is_the_writer = [this](Describe describe) { return describe().text == shape_->text(); };
    if (std::ranges::any_of(detail::written_types(), is_the_writer) &&
        is_same_layout(shape_->root(), to.root()))
        return std::nullopt;
    throw Unreadable{loss->describe()};
}

}  // namespace ringside::shape
