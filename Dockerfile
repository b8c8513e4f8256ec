FROM python:3.13-slim AS build
WORKDIR /source
RUN python -m venv /opt/cutcard
COPY requirements/run.txt requirements/
RUN /opt/cutcard/bin/pip install --no-cache-dir --no-deps -r requirements/run.txt
COPY . .
RUN /opt/cutcard/bin/pip install --no-cache-dir --no-deps .

FROM python:3.13-slim
RUN useradd --uid 10001 --create-home cutcard \
    && install -d -o cutcard -g cutcard -m 700 /home/cutcard/data /home/cutcard/keys /home/cutcard/journal
COPY --from=build /opt/cutcard /opt/cutcard
ENV PATH=/opt/cutcard/bin:$PATH
USER cutcard
WORKDIR /home/cutcard
VOLUME ["/home/cutcard/data", "/home/cutcard/keys"]
EXPOSE 8000
HEALTHCHECK --start-period=30s \
    CMD ["python", "-c", "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/readyz')"]
ENTRYPOINT ["cutcard"]
CMD ["serve", "--host", "0.0.0.0"]
