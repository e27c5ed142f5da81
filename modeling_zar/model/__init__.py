"""What travels to the Hub. Flat, and free of imports from the rest of the package.

It also runs on transformers 4.51, which the image of Inference Endpoints needs: use no name that is new in 5.
"""
