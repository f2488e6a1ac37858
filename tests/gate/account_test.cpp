// Every way of logging in, against real processes. Tokens are signed by the `openssl` command.
#include <sodium.h>

#include <fstream>

#include "support/play.h"

namespace ringside::test {
namespace {

using testing::HasSubstr;

/// The `logged_in` event, or the error's code.
Json log_in_with(const TestHost& host, Json way, const Arguments& flags = {}) {
    TestClient client{host, flags};
    way["op"] = "login";
    client.send(way);
    Json answer;
    EXPECT_TRUE(eventually([&] {
        return !(answer = client.take("logged_in")).is_null() || !(answer = client.take("error")).is_null();
    }));
    return answer.value("code", answer);
}

TEST(Password, MakesAnAccountAndNeverTellsWhetherANameExists) {
    const TestHost host;
    const Json player =
        log_in_with(host, {{"name", "Ann é"}, {"password", "correct horse"}, {"create", true}})["player"];
    EXPECT_EQ(log_in_with(host, {{"name", "ann é"}, {"password", "correct horse"}})["player"], player);
    EXPECT_EQ(log_in_with(host, {{"name", "Ann é"}, {"password", "another one"}, {"create", true}}),
              "credential_taken");

    TestClient guesser{host};
    for (const char* name : {"Ann é", "nobody"})
        guesser.send({{"op", "login"}, {"name", name}, {"password", "wrong horse"}});
    EXPECT_EQ(guesser.expect("error", {{"code", "bad_credentials"}}),
              guesser.expect("error", {{"code", "bad_credentials"}}));
    EXPECT_THAT(host.redis({"GET", host.redis({"KEYS", "rs:name:*"})[0]}), HasSubstr(" $argon2id$"));
    EXPECT_THAT(host.log(), testing::Not(HasSubstr("horse")));
}

TEST(Password, GuessesAtOneNameAreThrottledAcrossConnections) {
    const TestHost host;
    const Json guess{{"name", "nobody"}, {"password", "wrong horse"}};
    for (int attempt = 0; attempt < 10; ++attempt) EXPECT_EQ(log_in_with(host, guess), "bad_credentials");
    EXPECT_EQ(log_in_with(host, guess), "rate_limited");
}

TEST(Link, ADeviceAccountKeepsItsCoinsAndNobodyTakesAnothersName) {
    const TestHost host{scoring_host()};
    TestPlayer ann{host, "ann"};
    TestPlayer bob{host, "bob"};
    earn(ann, 50);
    const auto link = [](TestClient& client, const char* name) {
        client.send({{"op", "link"}, {"name", name}, {"password", "correct horse"}});
    };
    link(ann, "ann");
    ann.expect("linked");
    link(ann, "a second name");
    expect_error(ann, "credential_taken");
    link(bob, "ann");
    expect_error(bob, "credential_taken");
    link(bob, "bob");
    bob.expect("linked");

    const Json again = log_in_with(host, {{"name", "ann"}, {"password", "correct horse"}});
    EXPECT_EQ(std::pair(again["player"], again["coins"]), std::pair(ann.id, Json(1040)));
}

TEST(Link, TakesMoreThanAToken) {
    const TestHost host;
    const Json owner = log_in_with(host, {{"device", "sixteen letters or more"}});
    TestClient thief{host};
    thief.send({{"op", "login"}, {"token", owner["token"]}});
    thief.expect("logged_in");
    thief.send({{"op", "link"}, {"name", "thief"}, {"password", "correct horse"}});
    expect_error(thief, "bad_credentials");
}

TEST(SessionToken, LogsInUntilItIsRevoked) {
    const TestHost host;
    const Json first = log_in_with(host, {{"device", "sixteen letters or more"}});
    EXPECT_EQ(log_in_with(host, {{"token", first["token"]}})["player"], first["player"]);

    TestClient ann{host};
    ann.send({{"op", "login"}, {"token", first["token"]}});
    const Json latest = ann.expect("logged_in")["token"];
    ann.send({{"op", "logout"}});
    ann.expect("kicked", {{"reason", "logged_out"}});
    for (const Json& token : {first["token"], latest, Json("00")})
        EXPECT_EQ(log_in_with(host, {{"token", token}}), "bad_credentials");
    EXPECT_EQ(log_in_with(host, {{"device", "sixteen letters or more"}})["player"], first["player"]);
}

TEST(SessionToken, Expires) {
    const TestHost host{{.config = "timeouts.session_s = 1"}};
    const Json token = log_in_with(host, {{"device", "sixteen letters or more"}})["token"];
    EXPECT_TRUE(eventually([&] { return log_in_with(host, {{"token", token}}) == "bad_credentials"; }));
}

TEST(DisplayName, IsAnyReasonableTextAndReachesTheRoom) {
    const TestHost host{{.config = "timeouts.shutdown_s = 0"}};
    TestPlayer ann{host, "ann"};
    for (const std::string& name : {std::string{" "}, std::string{"two\nlines"}, std::string{"\u3000\u3164"},
                                    std::string{"\xE2\x80"} + '\xAE', std::string(129, 'a')}) {
        ann.send({{"op", "set_name"}, {"name", name}});
        expect_error(ann, "bad_name");
    }
    const std::string name = "<b>Zoë</b> 李 👩‍🚀";
    ann.send({{"op", "set_name"}, {"name", name}});
    ann.expect("profile", {{"name", name}});
    ann.play("novice");
    EXPECT_EQ(ann.expect("message", {{"name", "Standings"}})["fields"]["names"][0], name);
}

TEST(GameVersion, OneThatIsTooOldIsToldToUpdate) {
    const TestHost host{{.config = "accounts.min_game_version = '1.9'"}};
    const Json device{{"device", "sixteen letters or more"}};
    EXPECT_EQ(log_in_with(host, device), "update_required");
    EXPECT_EQ(log_in_with(host, device, {"--game-version", "1.8.20"}), "update_required");
    EXPECT_EQ(log_in_with(host, device, {"--game-version", "1.10-beta"})["coins"], 1000);
}

std::string base64url(std::string_view bytes) {
    std::string text(sodium_base64_ENCODED_LEN(bytes.size(), sodium_base64_VARIANT_URLSAFE_NO_PADDING), '\0');
    return sodium_bin2base64(text.data(), text.size(), bytes_of(bytes).data(), bytes.size(),
                             sodium_base64_VARIANT_URLSAFE_NO_PADDING);
}

class Jwt : public testing::TestWithParam<std::string> {
protected:
    /// Writes the file that the host reads, and returns the signer's.
    std::string make_key(const std::string& name) {
        const std::string secret = name + " is a secret of more than thirty-two bytes";
        if (GetParam() == "HS256") return folder.write("issuer.key", secret + "\r\n"), secret;
        const std::string file = folder.path() / name;
        const bool is_rsa = GetParam() == "RS256";
        run_program({"openssl", "genpkey", "-algorithm", is_rsa ? "RSA" : "EC", "-pkeyopt",
                     is_rsa ? "rsa_keygen_bits:2048" : "ec_paramgen_curve:P-256", "-out", file});
        folder.write("issuer.key", run_program({"openssl", "pkey", "-pubout", "-in", file}).output);
        return file;
    }

    Json token(const Json& changes, const std::string& signer, const std::string& algorithm = GetParam()) {
        Json claims{{"iss", "https://studio.example"},
                    {"aud", {"other", "game"}},
                    {"sub", "user-1"},
                    {"exp", std::time(nullptr) + 600}};
        claims.merge_patch(changes);
        const std::string content =
            base64url(Json{{"alg", algorithm}}.dump()) + '.' + base64url(claims.dump());
        std::string signature =
            run_program({"openssl", "dgst", "-sha256", "-binary", algorithm == "HS256" ? "-hmac" : "-sign",
                         signer, folder.write("content", content)})
                .output;
        if (algorithm == "ES256") {
            const auto number_at = [&](std::size_t at) {
                const std::string digits = std::string(32, '\0') + signature.substr(at + 1, signature[at]);
                return digits.substr(digits.size() - 32);
            };
            signature = number_at(3) + number_at(5 + signature[3]);
        }
        return {{"jwt", content + '.' + base64url(algorithm == "none" ? "" : signature)}};
    }

    TempDirectory folder;
    std::string stranger = make_key("stranger");
    std::string key = make_key("ours");
    TestHost host{
        {.config = "[jwt.studio]\nissuer = 'https://studio.example'\naudience = 'game'\nalgorithm = '" +
                   GetParam() + "'\nkey_file = '" + (folder.path() / "issuer.key").string() + "'"}};
};

TEST_P(Jwt, AdmitsOnlyASignedCurrentTokenThatIsMeantForUs) {
    const Json good = Json::object();
    const Json player = log_in_with(host, token(good, key))["player"];
    EXPECT_EQ(log_in_with(host, token({{"aud", "game"}}, key))["player"], player);
    EXPECT_NE(log_in_with(host, token({{"sub", "user-2"}}, key))["player"], player);

    for (const Json& changes :
         {Json{{"exp", std::time(nullptr) - 1}}, Json{{"exp", nullptr}},
          Json{{"nbf", std::time(nullptr) + 300}}, Json{{"iss", "https://other.example"}},
          Json{{"aud", "other"}}, Json{{"sub", nullptr}}}) {
        EXPECT_EQ(log_in_with(host, token(changes, key)), "bad_credentials") << changes;
    }
    std::ifstream file{folder.path() / "issuer.key"};
    const std::string public_text{std::istreambuf_iterator<char>{file}, {}};
    for (const Json& forged : {token(good, stranger), token(good, key, "none"),
                               token(good, public_text, "HS256"), Json{{"jwt", "a.b.c"}}}) {
        EXPECT_EQ(log_in_with(host, forged), "bad_credentials") << forged;
    }
    EXPECT_EQ(log_in_with(host, token(good, make_key("rotated")))["player"], player);
}

TEST_P(Jwt, LinksToADeviceAccount) {
    TestPlayer ann{host, "ann"};
    Json way = token(Json::object(), key);
    way["op"] = "link";
    ann.send(way);
    ann.expect("linked");
    EXPECT_EQ(log_in_with(host, way)["player"], ann.id);
}

INSTANTIATE_TEST_SUITE_P(Each, Jwt, testing::Values("HS256", "RS256", "ES256"));

}  // namespace
}  // namespace ringside::test
