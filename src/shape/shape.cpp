#include "shape/shape.h"

#include <fmt/format.h>

#include <map>

#include "base/digest.h"
#include "base/text.h"

namespace ringside::shape {
namespace {

using Kind = Type::Kind;

constexpr std::size_t max_depth = 64;
// No stored value is larger, and it keeps the sizes of nested arrays from overflowing.
constexpr std::size_t max_size = std::size_t{1} << 30;

class Parser {
public:
    Parser(const Description& description, std::deque<Type>& types)
        : rest_(description.text), defaults_(description.defaults), types_(types) {}

    void parse_all() {
        take_default();
        parse(0);
        require(rest_.empty());
    }

private:
    void require(bool holds) const {
        if (!holds) throw Unreadable{fmt::format("a stored shape cannot be read at \"{:.20}\"", rest_)};
    }

    bool skip(char letter) {
        const bool is_next = rest_.starts_with(letter);
        rest_.remove_prefix(is_next ? 1 : 0);
        return is_next;
    }

    std::string_view word() {
        const std::string_view found = rest_.substr(0, rest_.find_first_of("{}<>(),:=@^"));
        rest_.remove_prefix(found.size());
        return found;
    }

    [[nodiscard]] std::size_t number(std::string_view digits) const {
        const std::size_t value = ringside::parse_number<std::size_t>(digits).value_or(SIZE_MAX);
        require(value <= max_size);
        return value;
    }

    Bytes take_default() {
        if (defaults_.empty()) return {};
        const Bytes next = defaults_.front();
        defaults_ = defaults_.subspan(1);
        return next;
    }

    template <class ParseItem>
    void parse_list(char closing, ParseItem parse_item) {
        if (skip(closing)) return;
        do {
            parse_item();
        } while (skip(','));
        require(skip(closing));
    }

    const Type* parse(std::size_t depth) {
        require(depth < max_depth);
        if (skip('^')) {
            const std::size_t outward = number(word());
            // Only through a container can a struct hold itself and still end.
            require(outward < open_structs_.size() && open_structs_.rbegin()[outward].second < containers_);
            return open_structs_.rbegin()[outward].first;
        }
        const std::string_view start = rest_;
        Type& type = types_.emplace_back();
        if (skip('{')) {
            parse_struct(type, depth);
        } else if (const std::string_view name = word(); skip('<')) {
            parse_generic(type, name, depth);
        } else {
            parse_leaf(type, name);
        }
        type.text = start.substr(0, start.size() - rest_.size());
        require(type.size.value_or(0) <= max_size);
        return &type;
    }

    static void add_up_fields(Type& type) {
        std::size_t size = 0;
        for (const Type* part : type.parts) {
            if (!part->size) return;
            size += *part->size;
        }
        type.size = size;
    }

    void parse_struct(Type& type, std::size_t depth) {
        open_structs_.emplace_back(&type, containers_);
        parse_list('}', [&] {
            const std::string_view name = word();
            if (skip('>')) return type.former_fields.push_back({name, word()});
            require(skip(':'));
            type.field_names.emplace_back(name);
            type.parts.push_back(parse(depth + 1));
        });
        open_structs_.pop_back();
        add_up_fields(type);
    }

    void parse_generic(Type& type, std::string_view name, std::size_t depth) {
        if (name == "tuple") {
            parse_list('>', [&] {
                type.field_names.push_back(std::to_string(type.parts.size()));
                type.parts.push_back(parse(depth + 1));
            });
            return add_up_fields(type);
        }
        if (name == "array") {
            type.kind = Kind::array;
            type.length = number(word());
            require(skip(','));
            type.parts.push_back(parse(depth + 1));
            if (const std::optional<std::size_t> each = type.parts[0]->size) type.size = type.length * *each;
            return require(skip('>'));
        }
        static const std::map<std::string_view, Kind> kinds{{"list", Kind::list},
                                                            {"set", Kind::set},
                                                            {"map", Kind::map},
                                                            {"optional", Kind::optional},
                                                            {"variant", Kind::variant}};
        require(kinds.contains(name));
        type.kind = kinds.at(name);
        ++containers_;
        parse_list('>', [&] {
            type.defaults.push_back(take_default());
            type.parts.push_back(parse(depth + 1));
        });
        --containers_;
        require(type.kind == Kind::variant || type.parts.size() == (type.kind == Kind::map ? 2 : 1));
    }

    void parse_leaf(Type& type, std::string_view name) {
        if (name == "text") {
            type.kind = Kind::text;
        } else if (name == "bool") {
            type.kind = Kind::boolean;
            type.size = 1;
        } else if (name == "seats") {
            type.kind = Kind::seats;
            type.size = sizeof(SeatSet);
        } else if (name.starts_with("bytes")) {
            type.kind = Kind::opaque;
            type.size = number(name.substr(name.find('s') + 1));
        } else {
            parse_number(type, name);
        }
    }

    void parse_number(Type& type, std::string_view name) {
        require(name.find_first_of("uif") == 0);
        type.kind = name[0] == 'u'   ? Kind::unsigned_number
                    : name[0] == 'i' ? Kind::signed_number
                                     : Kind::real_number;
        const std::size_t bits = number(name.substr(1));
        require(bits == 32 || bits == 64 || (type.is_integer() && (bits == 8 || bits == 16)));
        type.size = bits / 8;
        if (skip('@')) type.unit = word();
        if (!skip('(')) return;
        type.unit = "enum";
        parse_list(')', [&] {
            const std::string_view enumerator = word();
            require(skip('='));
            type.enumerators.push_back({enumerator, number(word())});
        });
    }

    std::string_view rest_;
    std::span<const Buffer> defaults_;
    std::deque<Type>& types_;
    /// The structs being parsed, each with the number of containers that were open around it.
    std::vector<std::pair<const Type*, std::size_t>> open_structs_;
    std::size_t containers_ = 0;
};

}  // namespace

Hash hash_of(std::string_view text) { return Hash{digest(bytes_of(text)) | 1U}; }

const Type::Enumerator* Type::enumerator_named(std::string_view name) const {
    const auto found = std::ranges::find(enumerators, name, &Enumerator::name);
    return found != enumerators.end() ? &*found : nullptr;
}

const Type::Enumerator* Type::enumerator_of(std::uint64_t value) const {
    const auto found = std::ranges::find(enumerators, value, &Enumerator::value);
    return found != enumerators.end() ? &*found : nullptr;
}

Shape::Shape(Description description)
    : description_(std::move(description)), hash_(hash_of(description_.text)) {
    Parser{description_, types_}.parse_all();
}

Bytes Shape::default_value() const {
    return description_.defaults.empty() ? Bytes{} : description_.defaults.front();
}

}  // namespace ringside::shape
