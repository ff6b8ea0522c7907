# PostgreSQL 15, from Debian's package. Its context is this folder.
ARG BASE_IMAGE=debian:bookworm-slim

# This stage sees `.host/`, if there is one, which may hold credentials. None of its layers reach the image.
FROM ${BASE_IMAGE} AS scaffold
LABEL resolve.service-scaffold=true
COPY . /run/recipe/
# The package would make a cluster and a TLS key, which every container of the image would then share.
RUN . /run/recipe/host.sh \
    && mkdir /etc/postgresql-common && echo 'create_main_cluster = false' >/etc/postgresql-common/createcluster.conf \
    && install_packages postgresql-15 \
    && install -m 644 /run/recipe/postgres.sh / \
    && rm -rf /run/recipe /etc/ssl/private/* /etc/ssl/certs/ssl-cert-snakeoil.pem

FROM scratch
ENV PATH=/usr/lib/postgresql/15/bin:/usr/bin:/bin \
    LANG=C.UTF-8 \
    PGDATA=/var/lib/postgresql/data
USER postgres
# On SIGTERM it would wait for every client to leave.
STOPSIGNAL SIGINT
ENTRYPOINT ["sh", "/postgres.sh"]
COPY --from=scaffold / /
