ARG BASE_IMAGE=debian:bookworm-slim

# This stage sees the host's settings, which may hold credentials. The label has its layers removed after the build.
FROM ${BASE_IMAGE} AS scaffold
LABEL resolve.scaffold=true
COPY . /run/recipe/
RUN sh /run/recipe/install.sh && rm -r /run/recipe

# Only the files that are left cross over: none of the layers above, and none of their history.
FROM scratch
COPY --from=scaffold / /
ENV PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin \
    LANG=C.UTF-8 \
    NPM_CONFIG_UPDATE_NOTIFIER=false
CMD ["bash"]
