#pragma once

#include <fmt/format.h>

#include "admin/admin_client.h"

namespace ringside::admin {

inline std::string as_cell(const Json& value) {
    if (value.is_number_float()) return fmt::format("{:.{}f}", value.get<double>(), value < 10 ? 2 : 0);
    return value.is_null() ? "-" : value.is_string() ? value.get<std::string>() : value.dump();
}

inline std::string as_table(const Json& rows) {
    nlohmann::ordered_map<std::string, std::size_t> widths;
    for (const Json& row : rows) {
        for (const auto& cell : row.items())
            widths[cell.key()] =
                std::max({widths[cell.key()], cell.key().size(), as_cell(cell.value()).size()});
    }
    std::string text;
    const auto add_line = [&](const auto& cell_of) {
        for (const auto& [name, width] : widths) text += fmt::format("{:{}}  ", cell_of(name), width);
        text.erase(text.find_last_not_of(' ') + 1) += '\n';
    };
    add_line([](const std::string& name) { return name; });
    for (const Json& row : rows)
        add_line([&](const std::string& name) { return as_cell(row.value(name, Json{})); });
    return text;
}

/// For people: an array of objects is a table, and an object is its fields, each followed by `separator`.
inline std::string as_text(const Json& value, std::string_view separator = "\n") {
    if (value.is_array()) return as_table(value);
    std::string text;
    for (const auto& field : value.items()) {
        const bool is_table =
            field.value().is_array() && !field.value().empty() && field.value().front().is_object();
        text += is_table ? as_table(field.value())
                         : fmt::format("{}: {}{}", field.key(), as_cell(field.value()), separator);
    }
    return text;
}

}  // namespace ringside::admin
