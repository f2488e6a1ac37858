#pragma once

#include "logic/features/feature.h"

namespace ringside::logic {

/// The requests about playing. This checks each one, and the player's `Ticket` does the rest.
class Queueing final : public Feature {
public:
    using Feature::Feature;
    using Handles = RequestTypes<wire::GetModesT, wire::QueueT, wire::CancelT, wire::LeaveT>;

    void on(Request request, const wire::GetModesT& asked);
    void on(Request request, const wire::QueueT& wanted);
    void on(Request request, const wire::CancelT& asked);
    void on(Request request, const wire::LeaveT& asked);

private:
    void join_private_room(Request request, const wire::QueueT& wanted);
    void make_private_room(Request request, const Mode& mode);
    /// Null, with the request refused, unless the player meets the mode's conditions.
    const Mode* admit(Request request, const std::string& mode_name, const wire::QueueT& wanted);
};

}  // namespace ringside::logic
