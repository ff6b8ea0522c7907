# The image of `resolve serve` and `resolve worker`. Its context is the top of the repository.
# Few instructions follow a large one, because some storage drivers compare every file after each.
ARG BASE_IMAGE=debian:bookworm-slim

# This stage sees `.host/`, if there is one, which may hold credentials. None of its layers reach the image.
FROM ${BASE_IMAGE} AS scaffold
LABEL resolve.service-scaffold=true
ARG PIP_INDEX_URL
COPY . /run/recipe/
RUN sh /run/recipe/orchestrator/deploy/install-service.sh

FROM scratch
ENV PATH=/opt/resolve/bin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin \
    LANG=C.UTF-8 \
    SSL_CERT_FILE=/etc/ssl/certs/ca-certificates.crt \
    REQUESTS_CA_BUNDLE=/etc/ssl/certs/ca-certificates.crt \
    HOME=/state \
    XDG_DATA_HOME=/state \
    XDG_CONFIG_HOME=/etc
USER 65534:65534
ENTRYPOINT ["resolve"]
COPY --from=scaffold / /
