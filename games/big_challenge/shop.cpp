#include "big_challenge.h"

namespace big_challenge {
namespace {

constexpr std::uint8_t best_boots = 3;

ringside::Coins price_after(std::uint8_t boots) { return boots < best_boots ? 200 * (boots + 1) : 0; }

}  // namespace

void Shop::on_request(ringside::Account& account, Saved& saved, ringside::Message request) {
    Wire::dispatch(
        request, [](const Browse&) {},
        [&](const BuyBoots&) {
            if (saved.boots == best_boots) throw ringside::BadInput{"there are no better boots"};
            account.spend(price_after(saved.boots++));
        });
    account.reply(Wire::pack(
        LockerT{.boots = saved.boots, .price = price_after(saved.boots), .best_points = saved.best_points}));
}

void Shop::on_result(Saved& saved, ringside::Bytes changes) {
    saved.best_points = std::max(saved.best_points, ringside::from_bytes<std::uint32_t>(changes));
}

}  // namespace big_challenge
