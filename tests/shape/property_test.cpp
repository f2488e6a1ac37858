// Random shapes, and random later versions of them. A model keeps values as JSON, by name.
#include <gtest/gtest.h>

#include <random>

#include "shape/json.h"
#include "shape/shape_cache.h"

namespace ringside::shape {
namespace {

struct Model {
    enum class Kind : std::uint8_t { number, text, record, map, optional, array, list };

    Kind kind = Kind::number;
    std::string name;
    std::size_t bytes = 1;
    unsigned initial = 0;
    std::vector<Model> parts;
};

using ModelKind = Model::Kind;

constexpr std::size_t array_length = 2;

Json default_of(const Model& model) {
    Json value =
        model.kind == ModelKind::record || model.kind == ModelKind::map ? Json::object() : Json::array();
    if (model.kind == ModelKind::number) return model.initial;
    if (model.kind == ModelKind::text) return "";
    if (model.kind == ModelKind::optional) return nullptr;
    if (model.kind == ModelKind::array) value.insert(value.end(), array_length, default_of(model.parts[0]));
    if (model.kind != ModelKind::record) return value;
    for (const Model& field : model.parts) value[field.name] = default_of(field);
    return value;
}

void encode_model(const Model& model, const Json& value, Buffer& out) {
    const auto number = [&](std::uint64_t whole, std::size_t bytes) {
        append(out, object_bytes(whole).first(bytes));
    };
    const auto text = [&](const std::string& letters) {
        number(letters.size(), 4);
        append(out, bytes_of(letters));
    };
    if (model.kind == ModelKind::number) return number(value, model.bytes);
    if (model.kind == ModelKind::text) return text(value);
    if (model.kind == ModelKind::record) {
        for (const Model& field : model.parts) encode_model(field, value[field.name], out);
    } else if (model.kind == ModelKind::optional) {
        number(value.is_null() ? 0 : 1, 1);
        if (!value.is_null()) encode_model(model.parts[0], value, out);
    } else {
        if (model.kind != ModelKind::array) number(value.size(), 4);
        for (const auto& item : value.items()) {
            if (model.kind == ModelKind::map) text(item.key());
            encode_model(model.parts[0], item.value(), out);
        }
    }
}

Buffer bytes_of_model(const Model& model, const Json& value) {
    Buffer out;
    encode_model(model, value, out);
    return out;
}

void describe_model(const Model& model, Description& out) {
    if (model.kind == ModelKind::number || model.kind == ModelKind::text) {
        out.text += model.kind == ModelKind::text ? "text" : 'u' + std::to_string(model.bytes * 8);
    } else if (model.kind == ModelKind::record) {
        for (const Model& field : model.parts) {
            out.text += (&field == model.parts.data() ? '{' : ',') + field.name + ':';
            describe_model(field, out);
        }
        out.text += '}';
    } else {
        out.text += std::array{"map<text,", "optional<", "array<2,", "list<"}.at(raw(model.kind) -
                                                                                 raw(ModelKind::map));
        if (model.kind == ModelKind::map) out.defaults.emplace_back(4);
        if (model.kind != ModelKind::array)
            out.defaults.push_back(bytes_of_model(model.parts[0], default_of(model.parts[0])));
        describe_model(model.parts[0], out);
        out.text += '>';
    }
}

Description description_of_model(const Model& model) {
    Description description{.defaults = {bytes_of_model(model, default_of(model))}};
    describe_model(model, description);
    return description;
}

/// What a reader of `model` should see: `value`, and for a field that it lacks `earlier`, or else the
/// default.
Json expected(const Model& model, const Json& value, const Json& earlier) {
    if (value.is_null() || model.parts.empty()) return value;
    if (model.kind == ModelKind::optional) return expected(model.parts[0], value, earlier);
    const auto at = [](const Json& whole, const std::string& key) {
        const Json::json_pointer path{'/' + key};
        return whole.contains(path) ? whole[path] : Json{};
    };
    Json result = model.kind == ModelKind::record ? Json::object() : value;
    if (model.kind != ModelKind::record) {
        for (const auto& item : result.items())
            item.value() = expected(model.parts[0], item.value(),
                                    model.kind == ModelKind::list ? Json{} : at(earlier, item.key()));
        return result;
    }
    for (const Model& field : model.parts) {
        const Json& other = earlier.contains(field.name) ? earlier[field.name] : default_of(field);
        result[field.name] =
            value.contains(field.name) ? expected(field, value[field.name], at(earlier, field.name)) : other;
    }
    return result;
}

class Generator {
public:
    explicit Generator(unsigned seed) : random_(seed) {}

    Model record(unsigned depth) {
        Model model{.kind = ModelKind::record};
        for (unsigned left = 1 + below(4); left > 0; --left) model.parts.push_back(field(depth));
        return model;
    }

    /// Adds, reorders and widens. Fields are not added inside a list unless `adds_in_lists`.
    Model later(Model model, bool may_add, bool adds_in_lists) {
        if (model.kind == ModelKind::number && model.bytes < 8 && below(3) == 0) model.bytes *= 2;
        may_add = may_add && (adds_in_lists || model.kind != ModelKind::list);
        for (Model& part : model.parts) part = later(part, may_add, adds_in_lists);
        if (model.kind != ModelKind::record) return model;
        if (may_add && below(2) == 0) model.parts.push_back(field(2));
        std::ranges::swap(model.parts[below(model.parts.size())], model.parts.back());
        return model;
    }

    /// Its numbers fit one byte, so that they fit every earlier shape too.
    Json value(const Model& model) {
        if (model.kind == ModelKind::number) return below(256);
        if (model.kind == ModelKind::text) return std::string(below(4), 'x');
        if (model.kind == ModelKind::optional) return below(3) == 0 ? Json{} : value(model.parts[0]);
        Json made = default_of(model);
        if (model.kind == ModelKind::record) {
            for (const Model& part : model.parts) made[part.name] = value(part);
            return made;
        }
        for (std::size_t index = 0; index < array_length; ++index) {
            if (model.kind == ModelKind::array) made[index] = value(model.parts[0]);
            if (model.kind == ModelKind::list && below(3) != 0) made.push_back(value(model.parts[0]));
            if (model.kind == ModelKind::map && below(3) != 0)
                made['k' + std::to_string(index)] = value(model.parts[0]);
        }
        return made;
    }

private:
    unsigned below(std::size_t bound) { return static_cast<unsigned>(random_() % bound); }

    Model field(unsigned depth) {
        const auto kind = static_cast<ModelKind>(below(depth >= 3 ? 2 : 7));
        Model model =
            kind == ModelKind::record ? record(depth + 1) : Model{.kind = kind, .initial = below(256)};
        if (kind > ModelKind::record) model.parts.push_back(record(depth + 1));
        model.name = 'f' + std::to_string(++fields_);
        return model;
    }

    std::mt19937 random_;
    unsigned fields_ = 0;
};

constexpr unsigned seeds = 400;

TEST(AnyTwoShapes, EveryFieldThatSurvivesKeepsItsValue) {
    for (unsigned seed = 0; seed < seeds && !HasFailure(); ++seed) {
        Generator make{seed};
        const Model older = make.record(0);
        const Model newer = make.later(older, true, true);
        const Shape from{description_of_model(older)};
        const Shape to{description_of_model(newer)};
        const Json value = make.value(older);

        ShapeCache shapes;
        const Buffer there = shapes.read_known_fields(from, bytes_of_model(older, value), to);
        EXPECT_EQ(to_json(to, there), expected(newer, value, {})) << "seed " << seed;
        EXPECT_EQ(to_json(from, shapes.read_known_fields(to, there, from)), value) << "seed " << seed;
    }
}

TEST(AnyTwoShapes, NewerFieldsOutlastAnyChangeThatTheOlderBuildMakes) {
    unsigned carried = 0;
    for (unsigned seed = 0; seed < seeds && !HasFailure(); ++seed) {
        Generator make{seed};
        const Model older = make.record(0);
        const Model newer = make.later(older, true, false);
        const Shape old_shape{description_of_model(older)};
        const Shape new_shape{description_of_model(newer)};
        ShapeCache shapes;
        shapes.add(old_shape.text());
        shapes.add(new_shape.text());

        const Json written = make.value(newer);
        Reading back = shapes.read(new_shape.hash(), bytes_of_model(newer, written), {}, old_shape);
        EXPECT_EQ(to_json(old_shape, back.bytes), expected(older, written, {})) << "seed " << seed;
        const Json changed = make.value(older);
        back.bytes = bytes_of_model(older, changed);
        shapes.prune(back.aside, old_shape, back.bytes);
        carried += back.aside.empty() ? 0 : 1;

        const Reading again = shapes.read(old_shape.hash(), back.bytes, back.aside, new_shape);
        EXPECT_EQ(to_json(new_shape, again.bytes), expected(newer, changed, written)) << "seed " << seed;
    }
    EXPECT_GT(carried, seeds / 2);
}

}  // namespace
}  // namespace ringside::shape
