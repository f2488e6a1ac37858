#pragma once

#include <map>
#include <tuple>

#include "shape/difference.h"
#include "shape/shape.h"

namespace ringside::shape {

/// How the fields of one shape map to those of another, by name. Both shapes must outlive it.
class Plan {
public:
    /// Maps one type of `from` to one type of `to`.
    struct Step {
        const Type* from = nullptr;
        const Type* to = nullptr;
        std::string path;
        /// The bytes stay as they are.
        bool is_copy = false;
        bool is_retyped = false;
        /// For each of `to->parts`. Null where `from` has nothing for it.
        std::vector<const Step*> parts;
        /// For each of a record's `parts`, the index of the field that it comes from.
        std::vector<std::size_t> sources;
        /// The new numbers of an enum's values that have moved. Empty for a value that no longer exists.
        std::map<std::uint64_t, std::optional<std::uint64_t>> moved_values;
    };

    Plan(const Shape& from, const Shape& to);
    Plan(const Plan&) = delete;
    Plan& operator=(const Plan&) = delete;
    ~Plan() = default;

    [[nodiscard]] const Step& root() const { return *root_; }
    [[nodiscard]] const std::vector<Difference>& differences() const { return differences_; }
    /// The most harmful difference, if it is of `kind` or worse.
    [[nodiscard]] const Difference* worst_from(Difference::Kind kind) const;

private:
    enum class Place : std::uint8_t { by_path, in_sequence };

    const Step* add_step(const Type& from, const Type& to, const std::string& path, Place place);
    void plan_number(Step& step);
    void plan_enum(Step& step);
    void plan_record(Step& step, Place place);
    void plan_container(Step& step, Place place);
    void note(Difference::Kind kind, const Step& step);
    void note_missing(const std::string& path, Place place);

    std::map<std::tuple<const Type*, const Type*, Place>, Step> steps_;
    std::vector<Difference> differences_;
    const Step* root_ = nullptr;
};

}  // namespace ringside::shape
