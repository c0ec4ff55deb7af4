FROM python:3.11-slim-bookworm AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/boardroom \
    && /opt/boardroom/bin/pip install --no-cache-dir --constraint requirements.lock .

FROM python:3.11-slim-bookworm
# The embedded model's engine is threaded with OpenMP.
RUN apt-get update \
    && apt-get install -y --no-install-recommends libgomp1 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 1000 --create-home boardroom \
    && install -d -o boardroom -g boardroom -m 700 /data
COPY --from=build /opt/boardroom /opt/boardroom
ENV PATH=/opt/boardroom/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    BOARDROOM_DATA_DIR=/data \
    HF_HOME=/data/downloads
USER boardroom
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=15s --timeout=12s --start-period=60s \
    CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
ENTRYPOINT ["boardroom"]
CMD ["serve", "--host", "0.0.0.0", "--port", "8000"]
