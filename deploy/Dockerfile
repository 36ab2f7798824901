# From the repository's root: docker build -f deploy/Dockerfile -t gamenight .
FROM python:3.13-slim AS build
COPY . /src
RUN python -m venv /opt/gamenight \
    && /opt/gamenight/bin/pip install --no-cache-dir -c /src/constraints.txt '/src[postgres]'

FROM python:3.13-slim
RUN useradd --uid 10670 gamenight && install -d -o gamenight -m 700 /data
COPY --from=build /opt/gamenight /opt/gamenight
# Docker's proxy can give every visitor a private address, so those may not read /metrics.
ENV PATH=/opt/gamenight/bin:$PATH \
    GAMENIGHT_DATA=/data \
    GAMENIGHT_HOST=0.0.0.0 \
    GAMENIGHT_LOG_LEVEL=info \
    GAMENIGHT_METRICS_FROM=127.0.0.1 \
    GAMENIGHT_SSH_PORT=10622
USER gamenight
VOLUME /data
EXPOSE 8001 10622 10670
HEALTHCHECK --start-period=30s \
    CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8001/healthz')"]
ENTRYPOINT ["gamenight"]
CMD ["serve"]
