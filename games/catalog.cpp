#include <ringside/server.h>

#include "relay/relay.h"

namespace ringside {

Catalog standard_catalog() {
    Catalog catalog;
    catalog.add_game<games::Relay>("relay");
    return catalog;
}

}  // namespace ringside
