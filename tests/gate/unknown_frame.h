#pragma once

#include "wire/frame.h"

namespace ringside::test {

/// A whole frame from a newer client, with a message type that no schema has yet.
inline Buffer frame_of_unknown_type(std::uint32_t request) {
    flatbuffers::FlatBufferBuilder builder;
    const auto message = wire::CreateSetNameDirect(builder, "a field of the new request");
    builder.Finish(wire::CreateClientFrame(builder, request, wire::ClientMessage{250}, message.Union()));
    const std::uint32_t size = builder.GetSize();
    builder.PushBytes(object_bytes(size).data(), frame_prefix_bytes);
    return {builder.GetBufferPointer(), builder.GetBufferPointer() + builder.GetSize()};
}

}  // namespace ringside::test
