# Mbed TLS is the PSA library. The test stands between the two, to make any of these calls fail.
find_library(MBEDCRYPTO mbedcrypto REQUIRED)
target_link_libraries(test_psa PRIVATE keelboot_psa ${MBEDCRYPTO})
foreach(call crypto_init hash_setup hash_update hash_finish import_key verify_hash)
  target_link_options(test_psa PRIVATE -Wl,--wrap=psa_${call})
endforeach()
