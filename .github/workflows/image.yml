name: Image

on:
  push:
    tags: ["v*"]

permissions:
  contents: read
  packages: write

jobs:
  build:
    # Each on its own kind of CPU, so that the image is tried, and its kernels are compiled, there.
    strategy:
      matrix:
        include:
          - { architecture: amd64, runner: ubuntu-24.04 }
          - { architecture: arm64, runner: ubuntu-24.04-arm }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v7
      - name: Build and start
        run: docker compose up --build --detach --wait
      - name: Try
        run: |
          curl --fail-with-body http://127.0.0.1:5001/api -H 'Content-Type: application/json' \
            -d '{"data": {"tokens": [["Micha", "wohnt", "in", "Berlin"]]}}' \
            | jq --exit-status '[.tokens[0][][1]] == ["B-PER", "O", "O", "B-LOC"]'
      - name: Push the image that was tried
        env:
          TOKEN: ${{ secrets.GITHUB_TOKEN }}
        run: |
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<< "$TOKEN"
          name="ghcr.io/${GITHUB_REPOSITORY,,}:${GITHUB_REF_NAME#v}-${{ matrix.architecture }}"
          docker tag "$(docker compose images --quiet eigenname)" "$name"
          docker push "$name"

  publish:
    needs: build
    runs-on: ubuntu-24.04
    steps:
      - name: Publish both under one name
        env:
          TOKEN: ${{ secrets.GITHUB_TOKEN }}
        run: |
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<< "$TOKEN"
          image="ghcr.io/${GITHUB_REPOSITORY,,}" version="${GITHUB_REF_NAME#v}"
          docker buildx imagetools create --tag "$image:$version" --tag "$image:latest" \
            "$image:$version-amd64" "$image:$version-arm64"
