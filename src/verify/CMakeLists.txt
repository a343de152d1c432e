keelboot_sources(authenticate.c classic.c ecdsa_form.c pure_form.c manifest_form.c quorum.c reader.c)
keelboot_sources(config_of.c policy.c rules.c dependencies.c state_counter.c otp_counter.c)
keelboot_sources(part.c parts_check.c parallel_pass.c sample_check.c)
keelboot_sources(sealed_check.c seal_tag.c seal_mac.c)
