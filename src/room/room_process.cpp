#include "process/process.h"
#include "room/room_server.h"

namespace ringside {

void run_room(const Launch& launch) {
    Process process{launch, Role::room};
    RoomServer server{process, launch.config, launch.catalog};
    process.run(server);
}

}  // namespace ringside
