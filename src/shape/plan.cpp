#include "shape/plan.h"

#include <fmt/format.h>

namespace ringside::shape {
namespace {

using Kind = Type::Kind;

/// Whether `type` also lists `former`, an entry of `owner`. A reused name may be listed twice, so equal
/// entries are counted.
bool knows_of(const Type& type, const Type& owner, const FormerField& former) {
    const auto is_same = [&](const FormerField& other) {
        return other.name == former.name && other.new_name == former.new_name;
    };
    return std::ranges::count_if(type.former_fields, is_same) >
           std::count_if(owner.former_fields.data(), &former, is_same);
}

/// What `to` calls each field of `from`. A name is empty for a field that `to` has dropped.
std::vector<std::string_view> names_in(const Type& to, const Type& from) {
    std::vector<std::string_view> names{from.field_names.begin(), from.field_names.end()};
    // A change that only `from` lists was made after `to` was written, so it is undone, newest first.
    for (auto former = from.former_fields.rbegin(); former != from.former_fields.rend(); ++former) {
        const auto is_earlier_name = [&](const FormerField& other) { return other.new_name == former->name; };
        const bool has_old_name = std::ranges::count(to.field_names, former->name) != 0 ||
                                  std::ranges::any_of(from.former_fields, is_earlier_name);
        if (knows_of(to, from, *former) || !has_old_name) continue;
        // A field that has taken the old name since then has another meaning.
        std::ranges::replace(names, former->name, std::string_view{"?"});
        if (!former->new_name.empty()) std::ranges::replace(names, former->new_name, former->name);
    }
    for (const FormerField& former : to.former_fields) {
        if (!knows_of(from, to, former)) std::ranges::replace(names, former.name, former.new_name);
    }
    return names;
}

std::string path_of(const std::string& outer, std::string_view field) {
    return outer.empty() ? std::string{field} : fmt::format("{}.{}", outer, field);
}

bool holds_every_value(const Type& wide, const Type& narrow) {
    if (wide.kind == narrow.kind) return wide.size >= narrow.size;
    return wide.kind == Kind::signed_number && wide.size > narrow.size;
}

}  // namespace

Plan::Plan(const Shape& from, const Shape& to) {
    root_ = add_step(from.root(), to.root(), "", Place::by_path);
}

const Difference* Plan::worst_from(Difference::Kind kind) const {
    const auto worst = std::ranges::max_element(differences_, {}, &Difference::kind);
    return worst != differences_.end() && worst->kind >= kind ? &*worst : nullptr;
}

void Plan::note(Difference::Kind kind, const Step& step) {
    differences_.push_back(
        {kind, step.path, fmt::format("from {:.60} to {:.60}", step.from->text, step.to->text)});
}

void Plan::note_missing(const std::string& path, Place place) {
    using enum Difference::Kind;
    differences_.push_back({place == Place::by_path ? missing : missing_in_sequence, path});
}

const Plan::Step* Plan::add_step(const Type& from, const Type& to, const std::string& path, Place place) {
    const auto [entry, is_new] = steps_.try_emplace({&from, &to, place}, Step{&from, &to, path});
    Step& step = entry->second;
    // A reference to an outer struct has the same text whatever that struct holds.
    step.is_copy = from.text == to.text && to.text.find('^') == std::string_view::npos;
    // A copy has steps for its parts too, since it may fill in the fields that another value lacks.
    if (!is_new || (step.is_copy && to.parts.empty())) return &step;

    const bool is_same_kind =
        (from.kind == to.kind || (from.is_integer() && to.is_integer())) && from.unit == to.unit;
    if (!is_same_kind || to.kind == Kind::opaque) {
        step.is_retyped = true;
        note(Difference::Kind::retyped, step);
    } else if (to.kind == Kind::record) {
        plan_record(step, place);
    } else if (to.parts.empty()) {
        plan_number(step);
    } else {
        plan_container(step, place);
    }
    return &step;
}

void Plan::plan_number(Step& step) {
    const Type& from = *step.from;
    const Type& to = *step.to;
    if (from.kind != to.kind || from.size != to.size)
        note(holds_every_value(to, from) ? Difference::Kind::widened : Difference::Kind::narrowed, step);
    plan_enum(step);
}

/// Values are matched by name. A value whose name is gone is refused, since its number may be reused.
void Plan::plan_enum(Step& step) {
    for (const Type::Enumerator& old : step.from->enumerators) {
        const Type::Enumerator* same_name = step.to->enumerator_named(old.name);
        if (same_name == nullptr) {
            step.moved_values[old.value] = std::nullopt;
            differences_.push_back(
                {Difference::Kind::narrowed, step.path, fmt::format("it lacks {}", old.name)});
        } else if (same_name->value != old.value) {
            step.moved_values[old.value] = same_name->value;
        }
    }
}

void Plan::plan_record(Step& step, Place place) {
    const Type& from = *step.from;
    const Type& to = *step.to;
    const std::vector<std::string_view> names = names_in(to, from);
    for (std::size_t field = 0; field < to.parts.size(); ++field) {
        const std::string path = path_of(step.path, to.field_names[field]);
        const std::size_t source = std::ranges::find(names, to.field_names[field]) - names.begin();
        step.sources.push_back(source);
        if (source == names.size()) {
            step.parts.push_back(nullptr);
            differences_.push_back({Difference::Kind::added, path});
            continue;
        }
        if (from.field_names[source] != to.field_names[field])
            differences_.push_back({Difference::Kind::renamed, path, from.field_names[source]});
        step.parts.push_back(add_step(*from.parts[source], *to.parts[field], path, place));
    }
    for (std::size_t field = 0; field < names.size(); ++field) {
        const std::string path = path_of(step.path, from.field_names[field]);
        if (names[field].empty()) {
            differences_.push_back({Difference::Kind::dropped, path});
        } else if (std::ranges::count(step.sources, field) == 0) {
            note_missing(path, place);
        }
    }
}

void Plan::plan_container(Step& step, Place place) {
    const Type& from = *step.from;
    const Type& to = *step.to;
    const bool is_single = to.kind == Kind::optional || to.kind == Kind::variant;
    const std::string path = is_single ? step.path : step.path + "[]";
    for (std::size_t part = 0; part < to.parts.size(); ++part) {
        const bool has_path =
            to.kind == Kind::array || to.kind == Kind::optional || (to.kind == Kind::map && part == 1);
        step.parts.push_back(part < from.parts.size() ? add_step(*from.parts[part], *to.parts[part], path,
                                                                 has_path ? place : Place::in_sequence)
                                                      : nullptr);
    }
    if (to.length < from.length) note_missing(fmt::format("{}[{}]", step.path, to.length), place);
    if (to.length > from.length || to.parts.size() > from.parts.size()) note(Difference::Kind::widened, step);
    if (to.parts.size() < from.parts.size()) note(Difference::Kind::narrowed, step);
}

}  // namespace ringside::shape
