"""Proofs as users meet them: shown as text, HTML, LaTeX and DOT, or typed in."""
