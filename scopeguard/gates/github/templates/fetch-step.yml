      - name: Fetch scopeguard
        run: |
          rm -rf .scopeguard-action
          git init --quiet .scopeguard-action
          git -C .scopeguard-action fetch --quiet --depth=1 REPOSITORY_URL COMMIT_ID
          git -C .scopeguard-action checkout --quiet COMMIT_ID
      - uses: ./.scopeguard-action # zizmor: ignore[self-repository] it is another repository
