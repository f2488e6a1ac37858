#include "base/error.h"
#include "client/tls_layer.h"

namespace ringside::client {

std::function<std::unique_ptr<Layer>()> tls_layers(const std::string&, const std::string&) {
    throw Failure{"this build of the client has no TLS; build it with RINGSIDE_CLIENT_TLS=ON"};
}

}  // namespace ringside::client
