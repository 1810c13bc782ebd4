# The original’s past, from its published page. The wording is this project's.
source: the page of Zain Dana Harper’s F320
versions:
  - {version: 1, date: 2026-10-31, note: Entered in the original’s ledger.}
  - {version: 2, date: 2026-11-09, note: First published as a paper; the PDF’s SHA-256 begins d26e7ed246f32325.}
  - {version: 3, date: 2026-11-14, note: The page was corrected in one place. Its PDF was not.}
corrections:
  - date: 2026-10-31
    type: wording
    found_by: the study, before it was published
    reason: The first run missed its planted bar of 0.90, which left next to no room under a ceiling near 0.91.
    now: A second plan tested larger shifts, and the paper gives both runs.
  - date: 2026-10-31
    type: wording
    found_by: a review of the original’s ledger
    reason: The entry had graded itself, had not been blind, and could not separate condition from order.
    now: The limitations say so.
  - date: 2026-11-14
    type: scope
    found_by: a review of the original’s published pages
    reason: The page had put the failed bar above the ceiling, and its diagram had named a wrist sensor that was not used.
    now: The bar of 0.90 is given as just below the ceiling of 0.912, and the diagram names only the chest device.
treatments:
  - date: 2026-10-31
    finding: F422
    as: narrowed
    scope: planted check and scoring
    note: This later review by the original’s author noted the failed planted check, the self-grading, the lack of blinding and the confound with order.
hashes:
  First preregistration: 9263e28c14233905170468307af9706b5751c407f01bbb7d15ff253c4e6760c5
  First plan: 98c0135c808b80cb0bb6bd7222184b1868739ac0f6d2cf1626b2b954c17484d6
  First result, as run: 65165c7a7ae8e10e608678e849959846e47f195c143fcb9db6665e22021d8296
  First result, as published: ac1b2ae3a1ecd20a3442fab03f9d3671d196cc51cfc170c758ac5995f73106b6
  Second preregistration: 5f1b6cda094184677b55ab08c84f05613e04f30f8c3a5484ec725a2b18b545c2
  Second plan: 5b45f5620a043beb623d96d6427e3b2e3024aeacef4ceb867f96e2164e9d6fa1
  Second result, as run: 142aab473f4fbe40d2680a617c33962bf7ff717915b811b45f3b9cbdc5db6aae
  Second result, as published: 1c2d67ec3cc4a9b772cd1f3a662b086040d7194d806a5d8338810cbc3fcf0a73
