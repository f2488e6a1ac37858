#include "base/control.h"

#include "base/log.h"

namespace ringside {

const control::Envelope* verify_control(Bytes bytes) {
    flatbuffers::Verifier verifier{bytes.data(), bytes.size()};
    if (verifier.VerifyBuffer<control::Envelope>(nullptr)) {
        const auto* envelope = flatbuffers::GetRoot<control::Envelope>(bytes.data());
        if (envelope->message() != nullptr) return envelope;
    }
    log::error("dropped a malformed control message of {} bytes", bytes.size());
    return nullptr;
}

}  // namespace ringside
