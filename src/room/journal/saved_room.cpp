#include "room/journal/saved_room.h"

namespace ringside {
namespace {

constexpr std::size_t shapes_bytes = 3 * sizeof(shape::Hash) + sizeof(std::uint32_t);

constexpr std::string_view format_1_shape =
    "{state:{key:bytes16,mode:{name:text,kind:text,rules:{endless:bool,starts_full:bool,exclusive:bool},g"
    "ame:text,room_size:u16,teams:u8,fee:i64,min_rating:i32,max_rating:i32,rank_band:i32,widen:i64@durati"
    "on1/1000,duration:i64@duration1/1000,join_until:i64@duration1/1000,bot_fill:i64@duration1/1000,max_w"
    "ait:i64@duration1/1000,flush:i64@duration1/1000,world:{map:text,collision_layer:text,spawn_layer:tex"
    "t,cells_per_tile:u32,speed:u16,sight:u16},settings:map<text,variant<bool,i64,f64,text>>},code:text,g"
    "ame_version:u32,map:u64(none=0),enter_timeout:i64@duration1/1000,reconnect_timeout:i64@duration1/100"
    "0,random:u64,now:i64@duration1/1000,next_deadline:i64@duration1/1000,fill_at:i64@duration1/1000,bots"
    "_made:u32,played:bool,finishing:bool,closed:bool,failed:bool,seats:list<{stage:u8(free=0,reserved=1,"
    "bound=2,granted=3,playing=4,dropped=5,bot=6),connection:u32(none=0),last_input:u32,enter_request:u32"
    ",claim:bytes32,player:{id:u64(none=0),rating:i32,team:u8,is_bot:bool,name:text,saved_bytes:list<u8>}"
    ",serial:u64,others_entered:bool,deadline:i64@duration1/1000,survives_at:i64@duration1/1000,token:byt"
    "es16,token_holder:u32(none=0),token_expires:i64@duration1/1000}>,joined:seats,bots:seats,connected:s"
    "eats,world:{now:i64@duration1/1000,bodies:list<{viewers:seats,cell:{x:u16,y:u16},from:{x:u16,y:u16},"
    "asked:{x:u16,y:u16},stop:{x:u16,y:u16},arrives_at:u32,speed:u16,team:u8,serial:u8,player:u64(none=0)"
    ",may_move_at:i64@duration1/1000,wanted:{x:u16,y:u16}}>,present:seats,walking:seats,moved:seats,wanti"
    "ng:seats,things:list<{id:u32(none=0),kind:u16,cell:{x:u16,y:u16}}>,thing_viewers:list<seats>,things_"
    "made:u32,spawned:u32},endings:list<{claim:bytes32,ending:u8(settled=0,refunded=1,rematch=2,missed=3)"
    ",reason:u8(cancelled=0,waited_too_long=1,no_capacity=2,not_entered=3,disconnected=4,room_lost=5,room"
    "_aborted=6,shutting_down=7,host_restarted=8,not_stored=9,mode_removed=10,room_full=11,party_too_larg"
    "e=12,party_disagrees=13,saved_data_unreadable=14,closed_by_operator=15),result:{reward:i64,rating_ch"
    "ange:i32,changes:list<u8>}}>,next_message:u64,output_hash:u32},game:optional<list<u8>>}";

}  // namespace

CheckpointShapes read_checkpoint_shapes(Bytes checkpoint) {
    return detail::decode<CheckpointShapes>(checkpoint.first(std::min(checkpoint.size(), shapes_bytes)));
}

SavedRoom read_checkpoint(shape::ShapeCache& shapes, Bytes checkpoint) {
    const shape::Shape& own = shapes.own(description_of<SavedRoom>);
    const shape::Hash written = read_checkpoint_shapes(checkpoint).room;
    if (written == own.hash()) return detail::decode<SavedRoom>(checkpoint);
    return detail::decode<SavedRoom>(shapes.read_known_fields(shapes.at(written), checkpoint, own));
}

Buffer convert_format_1_checkpoint(shape::ShapeCache& shapes, Bytes checkpoint) {
    const shape::Shape& own = shapes.own(description_of<SavedRoom>);
    auto room =
        detail::decode<SavedRoom>(shapes.read_known_fields(shapes.add(format_1_shape), checkpoint, own));
    room.shapes.room = own.hash();
    return to_bytes(room);
}

}  // namespace ringside
