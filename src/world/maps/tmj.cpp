#include <cmath>
#include <istream>
#include <limits>
#include <nlohmann/json.hpp>

#include "world/maps/reading.h"
#include "world/maps/tiled.h"

namespace ringside::maps {
namespace {

using Json = nlohmann::json;

/// A group takes two levels.
constexpr std::size_t max_json_depth = 4 * max_group_depth;
constexpr std::size_t max_parsed_bytes = std::size_t{32} << 20;
/// The tree has this member beside each "data" whose tiles were skipped. It is an index into `tiles()`.
constexpr const char* tiles_key = "#data";

/// The start of `text`, without its closing bracket or quote, if that is a list of whole numbers or a string
/// that escapes only slashes. A value that the end of the file cuts short counts too.
std::string_view plain_tiles_at(std::string_view text) {
    if (text.starts_with('"')) {
        const std::string_view string = text.substr(0, text.find('"', 1));
        const auto escapes = [](char one, char next) { return one == '\\' && next != '/'; };
        return std::ranges::adjacent_find(string, escapes) == string.end() && !string.ends_with('\\') ? string
                                                                                                      : "";
    }
    if (!text.starts_with('[')) return {};
    const auto end = std::find_if_not(text.begin() + 1, text.end(), [](char letter) {
        return (letter >= '0' && letter <= '9') || letter == ',' || is_space(letter);
    });
    return end == text.end() || *end == ']' ? std::string_view{text.begin(), end} : "";
}

/// Builds a tree of limited size from the parser's SAX events. It is also the parser's input, so that it can
/// skip the tiles: a tree would spend 16 bytes on each tile, and the parser would copy a long string twice.
class TreeBuilder final : private std::streambuf, private Json::json_sax_t {
public:
    explicit TreeBuilder(std::string_view text) : text_(text), rest_(text) {
        std::istream input{this};
        Json::sax_parse(input, static_cast<Json::json_sax_t*>(this));
    }

    [[nodiscard]] const Json& root() const { return root_; }
    /// Parts of the text. Each starts with its opening bracket or quote.
    [[nodiscard]] const std::vector<std::string_view>& tiles() const { return tiles_; }

private:
    int_type uflow() override {
        if (rest_.data() == skipped_.data()) rest_.remove_prefix(skipped_.size());
        // The parser keeps all white space that it reads, so it is not shown the indentation.
        while (is_at_line_start_ && !rest_.empty() && is_space(rest_.front())) rest_.remove_prefix(1);
        has_hit_end_ = rest_.empty();
        if (has_hit_end_) return traits_type::eof();
        const char letter = rest_.front();
        rest_.remove_prefix(1);
        is_at_line_start_ = letter == '\n' || letter == '\r';
        ++parsed_bytes_;
        if (parsed_bytes_ > max_parsed_bytes)
            refuse("the file is too large: it has more than {} MiB besides its tiles",
                   max_parsed_bytes >> 20);
        return traits_type::to_int_type(letter);
    }

    bool null() override { return add(nullptr); }
    bool boolean(bool value) override { return add(value); }
    bool number_integer(std::int64_t value) override { return add(value); }
    bool number_unsigned(std::uint64_t value) override { return add(value); }
    bool number_float(double value, const std::string& /*text*/) override { return add(value); }
    bool string(std::string& value) override { return add(std::move(value)); }
    bool binary(Json::binary_t& /*value*/) override { return add(nullptr); }
    bool start_object(std::size_t /*size*/) override { return add(Json::object()); }
    bool start_array(std::size_t /*size*/) override { return add(Json::array()); }
    bool end_object() override { return end_array(); }
    bool end_array() override {
        open_.pop_back();
        return true;
    }

    bool key(std::string& name) override {
        next_ = &(*open_.back())[name];
        if (name != "data" || !trimmed(rest_).starts_with(':')) return true;
        const std::string_view tiles = plain_tiles_at(trimmed(trimmed(rest_).substr(1)));
        if (tiles.empty()) return true;
        (*open_.back())[tiles_key] = tiles_.size();
        tiles_.push_back(tiles);
        skipped_ = tiles.substr(1);
        return true;
    }

    bool parse_error(std::size_t /*at*/, const std::string& /*token*/,
                     const Json::exception& error) override {
        constexpr int number_overflow = 406;
        constexpr std::size_t context_bytes = 40;
        if (error.id == number_overflow) refuse("the JSON holds a number that is too large");
        if (has_hit_end_) refuse("the JSON is truncated: a string or a bracket is not closed");
        const std::string_view read = text_.substr(0, text_.size() - rest_.size());
        const std::size_t line_start = read.find_last_of("\r\n", read.size() - 2) + 1;
        const std::string_view near =
            text_.substr(std::max(line_start, read.size() - std::min(read.size(), context_bytes)));
        refuse("the JSON is damaged near {}, in line {}",
               excerpt(trimmed(near.substr(0, near.find_first_of("\r\n")))),
               std::ranges::count(read.substr(0, line_start), '\n') + 1);
    }

    bool add(Json value) {
        ++nodes_;
        if (nodes_ > max_nodes)
            refuse("the file is too large: it has more than {} values besides its tiles", max_nodes);
        if (!open_.empty() && open_.back()->is_array()) next_ = &open_.back()->emplace_back();
        *next_ = std::move(value);
        if (next_->is_structured()) open_.push_back(next_);
        if (open_.size() > max_json_depth) refuse("the JSON is nested more than {} deep", max_json_depth);
        return true;
    }

    std::string_view text_;
    std::string_view rest_;
    std::string_view skipped_;
    std::size_t parsed_bytes_ = 0;
    bool is_at_line_start_ = false;
    bool has_hit_end_ = false;
    Json root_;
    /// The objects and arrays that are not yet closed, and the place for the next value.
    std::vector<Json*> open_;
    Json* next_ = &root_;
    std::size_t nodes_ = 0;
    std::vector<std::string_view> tiles_;
};

/// Null when the member is absent.
const Json& member(const Json& node, const char* name) {
    static const Json absent;
    const auto found = node.find(name);
    return found == node.end() ? absent : *found;
}

template <class Number>
Number number(const Json& node, const char* name, Number absent = 0) {
    const Json& value = member(node, name);
    if (value.is_null()) return absent;
    if (!value.is_number()) refuse("\"{}\" must be a number", name);
    const auto real = value.get<double>();
    using Limits = std::numeric_limits<Number>;
    if (real < Limits::lowest() || real > Limits::max() || (Limits::is_integer && real != std::floor(real))) {
        refuse("\"{}\" cannot be {}", name, real);
    }
    return static_cast<Number>(real);
}

std::string_view text(const Json& node, const char* name) {
    const Json& value = member(node, name);
    if (value.is_null()) return {};
    if (!value.is_string()) refuse("\"{}\" must be a string", name);
    return value.get_ref<const std::string&>();
}

const Json& list(const Json& node, const char* name) {
    const Json& value = member(node, name);
    if (!value.is_null() && !value.is_array()) refuse("\"{}\" must be an array", name);
    return value;
}

Pixels pixels(const Json& node, const char* x, const char* y) {
    return {number<double>(node, x), number<double>(node, y)};
}

class TmjReader {
public:
    explicit TmjReader(std::string_view json) : tree_(json) {}

    /// The result refers to the text and to this reader.
    const TiledMap& read() {
        const Json& root = tree_.root();
        require_orthogonal(text(root, "orientation"));
        map_.width = number<std::int32_t>(root, "width");
        map_.height = number<std::int32_t>(root, "height");
        map_.tile_size = pixels(root, "tilewidth", "tileheight");
        map_.is_infinite = member(root, "infinite") == true || member(root, "infinite") == 1;
        for (const Json& tileset : list(root, "tilesets")) {
            map_.tilesets.push_back(
                {number<std::uint32_t>(tileset, "firstgid"), text(tileset, "objectalignment")});
        }
        read_group(root, {});
        return map_;
    }

private:
    void read_group(const Json& group, const Place& parent) {
        for (const Json& node : list(group, "layers")) {
            const auto place = [&] {
                return map_.place_in(parent, text(node, "name"), pixels(node, "offsetx", "offsety"));
            };
            const std::string_view kind = text(node, "type");
            if (kind == "group") read_group(node, place());
            if (kind == "tilelayer") map_.tile_layers.push_back(read_tiles(node, place()));
            if (kind == "objectgroup") map_.object_layers.push_back(read_objects(node, place()));
        }
    }

    [[nodiscard]] Layer read_tiles(const Json& node, Place place) const {
        Layer layer{.place = std::move(place), .compression = text(node, "compression")};
        reading("layer " + excerpt(layer.place.path), [&] {
            for (const Json& chunk : list(node, "chunks")) {
                layer.chunks.push_back(
                    read_chunk(chunk, number<std::int32_t>(chunk, "x"), number<std::int32_t>(chunk, "y")));
            }
            if (layer.chunks.empty() && (node.contains("data") || !map_.is_infinite)) {
                layer.chunks.push_back(read_chunk(node, 0, 0));
            }
        });
        return layer;
    }

    [[nodiscard]] Chunk read_chunk(const Json& node, std::int32_t x, std::int32_t y) const {
        Chunk chunk{x, y, number(node, "width", map_.width), number(node, "height", map_.height)};
        if (const auto index = number<std::uint32_t>(node, tiles_key, UINT32_MAX);
            index < tree_.tiles().size()) {
            const std::string_view data = tree_.tiles()[index];
            chunk.data = data.substr(1);
            chunk.is_base64 = data.starts_with('"');
        } else if (member(node, "data").is_string()) {
            chunk.data = text(node, "data");
            chunk.is_base64 = true;
        } else {
            refuse("\"data\" must be an array of tiles' ids, or base64");
        }
        return chunk;
    }

    static Layer read_objects(const Json& node, Place place) {
        Layer layer{.place = std::move(place)};
        for (const Json& object : list(node, "objects")) {
            if (!object.is_object())
                refuse("layer {}: \"objects\" must hold objects", excerpt(layer.place.path));
            layer.objects.push_back({.id = number<std::uint32_t>(object, "id"),
                                     .gid = number<std::uint32_t>(object, "gid"),
                                     .position = pixels(object, "x", "y"),
                                     .size = pixels(object, "width", "height"),
                                     .degrees = number<double>(object, "rotation")});
        }
        return layer;
    }

    TreeBuilder tree_;
    TiledMap map_;
};

}  // namespace

TileMap parse_tmj(std::string_view text, const MapOptions& options) {
    return to_tile_map(TmjReader{text}.read(), options);
}

}  // namespace ringside::maps
