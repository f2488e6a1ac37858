#include <algorithm>
#include <cmath>
#include <deque>
#include <pugixml.hpp>

#include "world/maps/reading.h"
#include "world/maps/tiled.h"

namespace ringside::maps {
namespace {

bool take(std::string_view& text, std::string_view start) {
    if (!text.starts_with(start)) return false;
    text.remove_prefix(start.size());
    return true;
}

/// Overwrites each `<tile gid="7"/>` with `7,` and spaces, which is CSV. As nodes, the tiles of the largest
/// map would take more than 1 GiB. Any other spelling is left to the parser.
void fold_tile_elements(std::span<char> text) {
    const std::string_view whole{text.data(), text.size()};
    for (std::size_t start = 0; (start = whole.find("<tile", start)) != whole.npos; ++start) {
        std::string_view rest = whole.substr(start);
        std::string_view gid = "0";
        take(rest, "<tile");
        if (take(rest, " gid=\"")) {
            gid = {rest.begin(),
                   std::ranges::find_if(rest, [](char digit) { return digit < '0' || digit > '9'; })};
            rest.remove_prefix(gid.size());
            if (gid.empty() || !take(rest, "\"")) continue;
        }
        take(rest, " ");
        if (!take(rest, "/>") && !take(rest, "></tile>")) continue;

        const auto after_gid = std::copy(gid.begin(), gid.end(), text.begin() + start);
        std::fill(after_gid, text.end() - rest.size(), ' ');
        *after_gid = ',';
    }
}

template <class Number>
Number number(pugi::xml_node node, const char* name, Number absent = 0) {
    const pugi::xml_attribute attribute = node.attribute(name);
    if (!attribute) return absent;
    const std::optional<Number> value = parse_number<Number>(trimmed(attribute.value()));
    if (!value || !std::isfinite(*value)) {
        refuse("the {} of a <{}> cannot be {}", name, node.name(), excerpt(attribute.value()));
    }
    return *value;
}

Pixels pixels(pugi::xml_node node, const char* x, const char* y) {
    return {number<double>(node, x), number<double>(node, y)};
}

class TmxReader {
public:
    /// The result refers to the document and to this reader.
    const TiledMap& read(pugi::xml_node root) {
        if (std::string_view{root.name()} != "map") {
            refuse("not a Tiled map: its root element is {}", excerpt(root.name()));
        }
        require_orthogonal(root.attribute("orientation").value());
        map_.width = number<std::int32_t>(root, "width");
        map_.height = number<std::int32_t>(root, "height");
        map_.tile_size = pixels(root, "tilewidth", "tileheight");
        map_.is_infinite = root.attribute("infinite").as_bool();
        for (const pugi::xml_node tileset : root.children("tileset")) {
            map_.tilesets.push_back(
                {number<std::uint32_t>(tileset, "firstgid"), tileset.attribute("objectalignment").value()});
        }
        read_group(root, {});
        return map_;
    }

private:
    void read_group(pugi::xml_node group, const Place& parent) {
        for (const pugi::xml_node node : group.children()) {
            const auto place = [&] {
                return map_.place_in(parent, node.attribute("name").value(),
                                     pixels(node, "offsetx", "offsety"));
            };
            const std::string_view kind = node.name();
            if (kind == "group") read_group(node, place());
            if (kind == "layer") map_.tile_layers.push_back(read_tiles(node, place()));
            if (kind == "objectgroup") map_.object_layers.push_back(read_objects(node, place()));
        }
    }

    Layer read_tiles(pugi::xml_node node, Place place) {
        const pugi::xml_node data = node.child("data");
        const std::string_view encoding = data.attribute("encoding").value();
        const bool is_base64 = equal_but_for_case(encoding, "base64");
        if (!is_base64 && !encoding.empty() && !equal_but_for_case(encoding, "csv")) {
            refuse("layer {}: the encoding is {}, not csv or base64", excerpt(place.path), excerpt(encoding));
        }

        Layer layer{.place = std::move(place), .compression = data.attribute("compression").value()};
        for (const pugi::xml_node chunk : data.children("chunk")) {
            layer.chunks.push_back({number<std::int32_t>(chunk, "x"), number<std::int32_t>(chunk, "y"),
                                    number<std::int32_t>(chunk, "width"),
                                    number<std::int32_t>(chunk, "height"), text_in(chunk), is_base64});
        }
        if (layer.chunks.empty() && !(map_.is_infinite && data.first_child().empty())) {
            layer.chunks.push_back({0, 0, number(node, "width", map_.width),
                                    number(node, "height", map_.height), text_in(data), is_base64});
        }
        return layer;
    }

    /// Joins the pieces that comments and unfolded `<tile>` elements leave.
    std::string_view text_in(pugi::xml_node node) {
        const pugi::xml_node first = node.first_child();
        if (first.type() != pugi::node_element && !first.next_sibling()) return first.value();
        std::string& text = joined_.emplace_back();
        for (const pugi::xml_node piece : node.children()) {
            text += piece.value();
            if (std::string_view{piece.name()} == "tile") {
                text += fmt::format("{},", number<std::uint32_t>(piece, "gid"));
            }
        }
        return text;
    }

    static Layer read_objects(pugi::xml_node node, Place place) {
        Layer layer{.place = std::move(place)};
        for (const pugi::xml_node object : node.children("object")) {
            layer.objects.push_back({.id = number<std::uint32_t>(object, "id"),
                                     .gid = number<std::uint32_t>(object, "gid"),
                                     .position = pixels(object, "x", "y"),
                                     .size = pixels(object, "width", "height"),
                                     .degrees = number<double>(object, "rotation")});
        }
        return layer;
    }

    TiledMap map_;
    std::deque<std::string> joined_;
};

}  // namespace

TileMap parse_tmx(std::span<char> text, const MapOptions& options) {
    const bool is_whole = trimmed({text.data(), text.size()}).ends_with("</map>");
    fold_tile_elements(text);
    const auto starts_node = [](char letter) { return letter == '<' || letter == '='; };
    if (static_cast<std::size_t>(std::ranges::count_if(text, starts_node)) > max_nodes) {
        refuse("the file is too large: it has more than {} tags and attributes", max_nodes);
    }

    pugi::xml_document document;
    const pugi::xml_parse_result result =
        document.load_buffer_inplace(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
    if (!result) {
        refuse("the XML is {} at byte {}: {}", is_whole ? "damaged" : "truncated or damaged", result.offset,
               result.description());
    }
    return to_tile_map(TmxReader{}.read(document.document_element()), options);
}

}  // namespace ringside::maps
