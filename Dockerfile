FROM python:3.14-slim-trixie AS build
RUN python3 -m venv /opt/eigenname
WORKDIR /source
COPY requirements.txt .
RUN /opt/eigenname/bin/pip install --no-cache-dir -r requirements.txt
COPY pyproject.toml README.md LICENSE ./
COPY app app
COPY training training
COPY models models
RUN /opt/eigenname/bin/pip install --no-cache-dir --no-deps . \
 && /opt/eigenname/bin/pip uninstall --yes pip

FROM python:3.14-slim-trixie
COPY --from=build /opt/eigenname /opt/eigenname
RUN useradd --uid 10001 eigenname && install -d -m 1777 /var/cache/eigenname
ENV PATH=/opt/eigenname/bin:$PATH NUMBA_CACHE_DIR=/var/cache/eigenname EIGENNAME_HOST=0.0.0.0
USER 10001
# Compiles the kernels for this kind of CPU. On another kind, the first start does it again.
# Any user may then use the cache, since `docker run --user` and OpenShift choose their own.
RUN python3 -c "from eigenname.service.application import *; create_app(Settings())" \
 && chmod -R a+rwX /var/cache/eigenname/*
EXPOSE 5001
HEALTHCHECK --interval=15s --timeout=5s --start-period=60s \
  CMD python3 -c "import http.client as h, os; c = h.HTTPConnection('127.0.0.1', int(p) if (p := os.getenv('EIGENNAME_PORT', '')).isdigit() else 5001); c.request('GET', '/health'); exit(c.getresponse().status != 200)"
ENTRYPOINT ["eigenname"]
CMD ["serve"]
