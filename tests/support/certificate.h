#pragma once

#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include <chrono>
#include <memory>

#include "temp_directory.h"

namespace ringside::test {

/// A self-signed certificate and its key, in files that last as long as this object.
class Certificate {
public:
    /// `life` counts from now, and may be negative.
    explicit Certificate(const std::string& names = "DNS:localhost,IP:127.0.0.1",
                         std::chrono::seconds life = std::chrono::hours{24}) {
        const std::unique_ptr<EVP_PKEY, decltype(&::EVP_PKEY_free)> key{
            ::EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"), ::EVP_PKEY_free};
        const std::unique_ptr<X509, decltype(&::X509_free)> owner{::X509_new(), ::X509_free};
        X509* made = owner.get();
        ::X509_set_version(made, X509_VERSION_3);
        ::ASN1_INTEGER_set(::X509_get_serialNumber(made), 1);
        ::X509_gmtime_adj(::X509_getm_notBefore(made), -7L * 24 * 60 * 60);
        ::X509_gmtime_adj(::X509_getm_notAfter(made), life.count());
        ::X509_NAME_add_entry_by_txt(::X509_get_subject_name(made), "O", MBSTRING_ASC,
                                     reinterpret_cast<const unsigned char*>(subject().c_str()), -1, -1, 0);
        ::X509_set_issuer_name(made, ::X509_get_subject_name(made));
        ::X509_set_pubkey(made, key.get());
        const std::unique_ptr<X509_EXTENSION, decltype(&::X509_EXTENSION_free)> extension{
            ::X509V3_EXT_conf_nid(nullptr, nullptr, NID_subject_alt_name, names.c_str()),
            ::X509_EXTENSION_free};
        ::X509_add_ext(made, extension.get(), -1);
        ensure(::X509_sign(made, key.get(), ::EVP_sha256()) > 0);
        ::PEM_write_bio_X509(create(file()).get(), made);
        ::PEM_write_bio_PrivateKey(create(key_file()).get(), key.get(), nullptr, nullptr, 0, nullptr,
                                   nullptr);
    }

    [[nodiscard]] std::string file() const { return folder_.path() / "certificate.pem"; }
    [[nodiscard]] std::string key_file() const { return folder_.path() / "key.pem"; }
    /// No other certificate has it.
    [[nodiscard]] std::string subject() const { return folder_.path().filename(); }

    /// Lines for a `[listen]` section.
    [[nodiscard]] std::string keys() const {
        return "tls_certificate = '" + file() + "'\ntls_key = '" + key_file() + "'\n";
    }

    /// Overwrites both files, as a renewal would.
    void replace_with(const std::string& certificate, const std::string& key) const {
        std::filesystem::copy_file(certificate, file(), std::filesystem::copy_options::overwrite_existing);
        std::filesystem::copy_file(key, key_file(), std::filesystem::copy_options::overwrite_existing);
    }

private:
    static std::unique_ptr<BIO, decltype(&::BIO_free)> create(const std::string& path) {
        return {::BIO_new_file(path.c_str(), "w"), ::BIO_free};
    }

    TempDirectory folder_;
};

}  // namespace ringside::test
