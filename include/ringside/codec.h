#pragma once

#include <flatbuffers/flatbuffers.h>
#include <ringside/message.h>

#include <functional>

namespace ringside {

/// Typed messages for the tables of one FlatBuffers union. A message's type is its table's number there.
///
///     using Wire = ringside::Codec<my_game::MessageTraits>;
///     room.send_all(Wire::pack(ScoreT{.points = 3}));
///     Wire::dispatch(input, [&](const Jump& jump) { ... }, [&](const Fire& fire) { ... });
template <template <class> class UnionTraits>
struct Codec {
    template <class Table>
    static constexpr auto type_of = static_cast<std::uint16_t>(UnionTraits<Table>::enum_value);

    /// Valid until this thread packs another.
    template <class Native>
    static Message pack(const Native& message) {
        using Table = typename Native::TableType;
        static_assert(type_of<Table> != 0, "add this table to the union");
        flatbuffers::FlatBufferBuilder& out = builder();
        out.Clear();
        out.Finish(Table::Pack(out, &message));
        return {type_of<Table>, {out.GetBufferPointer(), out.GetSize()}};
    }

    /// Null for another type of message. Throws BadInput for one of this type that is malformed.
    template <class Table>
    static const Table* read(Message message) {
        static_assert(type_of<Table> != 0, "add this table to the union");
        if (message.type != type_of<Table>) return nullptr;
        flatbuffers::Verifier verifier{message.payload.data(), message.payload.size(), max_depth, max_tables};
        if (!verifier.VerifyBuffer<Table>(nullptr)) throw BadInput{"the message is malformed"};
        return flatbuffers::GetRoot<Table>(message.payload.data());
    }

    /// Calls the handler that takes the message's table. Throws BadInput if there is none.
    template <class... Handlers>
    static void dispatch(Message message, Handlers... handlers) {
        if (!(offer(message, handlers, static_cast<decltype(std::function{handlers})*>(nullptr)) || ...)) {
            throw BadInput{"the game does not take that type of message"};
        }
    }

private:
    static constexpr unsigned max_depth = 16;
    static constexpr unsigned max_tables = 16'384;

    static flatbuffers::FlatBufferBuilder& builder() {
        thread_local flatbuffers::FlatBufferBuilder shared;
        return shared;
    }

    template <class Handler, class Table>
    static bool offer(Message message, Handler& handler, std::function<void(const Table&)>* /*signature*/) {
        const auto* table = read<Table>(message);
        if (table != nullptr) handler(*table);
        return table != nullptr;
    }
};

}  // namespace ringside
