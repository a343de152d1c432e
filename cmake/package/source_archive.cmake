# Packs the source that CPack has staged. Its own generator would record the files' owners, their
# times and the order of their folders, so that no two archives were the same.
set(time "$ENV{SOURCE_DATE_EPOCH}")
if(NOT time)
  set(time 315532800) # 1980, the earliest that every unpacker takes
endif()
set(archive ${CPACK_TOPLEVEL_DIRECTORY}/${CPACK_PACKAGE_FILE_NAME}.tar.gz)
execute_process(COMMAND tar --create --format=gnu --sort=name --mtime=@${time} --owner=0 --group=0
                        --numeric-owner --mode=u=rwX,go=rX "--use-compress-program=gzip -9n"
                        --file ${archive} ${CPACK_PACKAGE_FILE_NAME}
                WORKING_DIRECTORY ${CPACK_TOPLEVEL_DIRECTORY} COMMAND_ERROR_IS_FATAL ANY)
set(CPACK_EXTERNAL_BUILT_PACKAGES ${archive})
